
// The dialog with one product's facts, and the history of its price and of each variant's.

function plainTable(className, rows) {
  const cells = (row) => row.map((cell) => element("td", "", cell));
  return element("table", className, element("tbody", "", rows.map((row) => element("tr", "", cells(row)))));
}

function stepsTable(steps, currency) {
  const rows = steps.map(([at, price, its, state]) => [shownMinute(at), shownPrice(price, its), shownState(state)]);
  return [priceLine(steps, currency), plainTable("steps", rows.reverse())];
}

// The steps at which the price moved.
function priceSteps(steps) {
  const priced = steps.filter(([, price]) => price !== null).map((step) => step.slice(0, 3));
  return priced.filter(([, price, currency], place) => price !== priced[place - 1]?.[1] || currency !== priced[place - 1][2]);
}

// As in "sold out 8 Dec, back 29 Dec".
function stockStory(steps) {
  const known = steps.filter(([, , , state]) => state);
  const turns = known.filter(([, , , state], place) => place > 0 && state !== known[place - 1][3]);
  const day = (at) => shownDay(at).replace(shownDay(REPORT.now).slice(-5), "");
  return turns.slice(-6).map(([at, , , state]) => `${{ in: "back", out: "sold out", gone: "gone" }[state]} ${day(at)}`).join(", ");
}

// A variant that has left the shop's list still has its history. Those whose prices moved alike share a chart.
function variantParts({ variants, timelines, currency }, ownSteps) {
  const listed = new Map(variants.map(([name, id, price, state]) => [id, { name, price, state, steps: [] }]));
  for (const [id, name, steps] of timelines) {
    if (id) listed.set(id, { name, price: null, state: "gone", ...listed.get(id), steps });
  }
  const alike = new Map();
  const lines = [...listed.values()].map(({ name, price, state, steps }) => {
    const prices = priceSteps(steps);
    const key = JSON.stringify(prices);
    if (prices.length > 1 && key !== JSON.stringify(priceSteps(ownSteps))) alike.set(key, [...(alike.get(key) ?? []), name]);
    const line = [name, shownPrice(price, currency), shownState(state)].map((part) => element("span", "", part));
    return element("div", "variant", line, stockStory(steps) && element("small", "", stockStory(steps)));
  });
  const charts = [...alike].map(([key, names]) => {
    const history = element("details", "", element("summary", "", `Price of ${names.join(", ")}`), stepsTable(JSON.parse(key), currency));
    return Object.assign(history, { open: alike.size <= 3 });
  });
  return lines.length ? [element("h3", "", "Variants"), ...lines, ...charts] : [];
}

// The columns are those of `side_by_side` in my_sections.py.
function rivalParts(id) {
  return REPORT.mine.filter(([, , offers]) => offers.some(([other]) => other === id)).flatMap(([name, price, offers]) => {
    const rows = offers.map(([other, site, its, gap, remark]) => [
      other && other !== id ? link(site, `#${new URLSearchParams({ product: other })}`) : site,
      its,
      remark || (gap ? element("span", gap < 0 ? "bad" : "good", shownShare(gap)) : "same"),
    ]);
    return [element("h3", "", `Beside my ${name}`), plainTable("rivals", [[element("b", "", "Mine"), price, ""], ...rows])];
  });
}

function showDetails(product) {
  const { key, url, price, currency, state, staleSince, doubt, fields, timelines, moves } = product;
  const own = timelines.find(([id]) => !id);
  const edits = moves.filter(({ kind }) => kind === "other");
  const facts = [...(isUrl(key) ? [] : [["code", key]]), ...Object.entries(fields)];
  const parts = [
    element("p", "now", element("strong", "", shownPrice(price, currency)), " ", shownState(state)),
    staleSince && element("p", "wary", `Not checked since ${shownMinute(staleSince)}, so this may be out of date.`),
    doubt && element("p", "wary", `This price is doubted: ${doubt}.`),
    // Only an http or https URL is in the data.
    element("p", "faint", REPORT.shops[product.shop], url && [" · ", link("Open in the shop", url)]),
    rivalParts(idOf(product)),
    own && [element("h3", "", "History"), ...stepsTable(own[2], currency)],
    variantParts(product, own?.[2] ?? []),
    edits.length > 0 && [
      element("h3", "", `Details that changed on ${shownDay(edits[0].at)}`),
      plainTable("facts", edits.map((edit) => [edit.variant, [edit.old, " → ", element("b", "", edit.new)]])),
    ],
    facts.length > 0 && [element("h3", "", "Details"), plainTable("facts", facts)],
  ];
  find("#product-name").textContent = product.name;
  find("#facts").replaceChildren(...parts.flat().filter(Boolean));
  if (!find("dialog").open) find("dialog").showModal();
  find("dialog").scrollTop = 0;
}
