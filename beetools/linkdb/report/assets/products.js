
// The list of products. All are filtered and sorted in memory, and only one screenful is in the document.
// What the reader has chosen is kept in the address, so that it outlasts a reload.

const NONE = Object.freeze([]);
const PAGE_SIZE = 25;
const MOST_FIELD_COLUMNS = 2;
const CONTROLS = ["search", "shop", "stock", "change", "when"];
const COLLATOR = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

async function unpacked(block) {
  if (block.type === "application/json") return JSON.parse(block.textContent);
  const packed = atob(block.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = packed.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The columns are in the order of a row in product_data.py. The last two are missing where nothing has changed.
function productsIn([shop, key, name, url, price, currency, state, staleSince, doubt, fields, variants, timelines, moves]) {
  return key.map((_, row) => ({
    shop: shop[row], key: key[row], name: name[row], url: url[row], price: price[row], currency: currency[row],
    state: state[row], staleSince: staleSince[row], doubt: doubt[row], fields: fields[row], variants: variants[row],
    timelines: timelines?.[row] ?? NONE,
    moves: moves?.[row]?.map(moveIn) ?? NONE,
    move: null, // the one that matters most under the present filters
    words: null,
  }));
}

const moveIn = ([at, isLatest, kind, variant, old, now, share]) => ({ at, isLatest, kind, variant, old, new: now, share });

async function readProducts() {
  const blocks = [...document.querySelectorAll("script.products")];
  const products = (await Promise.all(blocks.map(unpacked))).flatMap(productsIn);
  for (const block of blocks) block.remove();
  return products;
}

const idOf = (product) => `${REPORT.shops[product.shop]} ${product.key}`;

// Lower comes first: the biggest drop, then the other kinds in their order.
const rankOf = ({ kind, share }) => KINDS.indexOf(kind) + 1 / (2 + Math.abs(share ?? 0));

function moveTest(change, when) {
  const since = REPORT.now - (Number(when) || Infinity) * 86400;
  const isInTime = (move) => (when ? move.at >= since : move.isLatest);
  return (move) => isInTime(move) && (KINDS.includes(change) ? move.kind === change : true);
}

// A move from before the chosen time is faint, so that it does not look new.
function shownMove({ move, moves }) {
  const { kind, variant, share, old, new: now, at } = move ?? moves.findLast((one) => one.kind !== "other") ?? {};
  if (!kind) return [];
  const label = share ? shownShare(share) : REPORT.kinds[kind].replace(/^(Price \w+)s$/, "$1");
  const prices = kind.startsWith("price") && `${shownPrice(old)}\u00a0→\u00a0${shownPrice(now)}`;
  const remark = [variant, prices, shownDay(at)].filter(Boolean);
  return [element("span", `pill ${move ? kind : "earlier"}`, label), " ", element("small", "", remark.join(" · "))];
}

// The fields that most products have.
function commonFields(products) {
  const counts = new Map();
  for (const { fields } of products.slice(0, 5000)) {
    for (const name in fields) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_FIELD_COLUMNS);
}

function columnsFor(products) {
  const originOf = ({ shop, key }) => [REPORT.shops.length > 1 && REPORT.shops[shop], !isUrl(key) && key];
  const lineOf = ({ timelines, currency }) => timelines.map(([, , steps]) => priceLine(steps, currency)).find(Boolean);
  const fieldColumn = (name) => ({
    title: name,
    style: "extra",
    value: ({ fields }) => (Object.hasOwn(fields, name) ? fields[name] : null),
  });
  return [
    {
      title: "Product",
      style: "what",
      value: (one) => one.name,
      show: (one) => [
        link(one.name, `#${new URLSearchParams({ product: idOf(one) })}`),
        element("small", "", originOf(one).filter(Boolean).join(" · ")),
      ],
    },
    {
      title: "Price",
      style: "price",
      value: (one) => one.price,
      unit: (one) => one.currency,
      show: (one) => [
        element(one.state === "gone" || one.staleSince ? "span" : "b", "", shownPrice(one.price, one.currency)),
        one.staleSince ? element("small", "stale", `as of ${shownDay(one.staleSince)}`) : null,
        one.doubt && element("small", "stale", "doubted"),
      ],
    },
    { title: "Stock", style: "state", value: (one) => one.state, show: (one) => shownState(one.state) },
    { title: "Change", style: "move", value: (one) => one.move && rankOf(one.move), show: shownMove },
    products.some((one) => one.timelines.length) && { style: "extra", show: lineOf },
    ...commonFields(products).map(fieldColumn),
  ].filter(Boolean);
}

// Numbers come before text, and products without a value come last in either direction. Currencies stay apart.
function sortedBy(products, column, direction) {
  const pairs = products.map((one) => [column.value(one), one]);
  const numbers = pairs.filter(([value]) => typeof value === "number");
  const texts = pairs.filter(([value]) => typeof value === "string");
  const byUnit = (a, b) => (column.unit && column.unit(a) !== column.unit(b) ? COLLATOR.compare(column.unit(a), column.unit(b)) : 0);
  numbers.sort((a, b) => byUnit(a[1], b[1]) || direction * (a[0] - b[0]));
  texts.sort((a, b) => (a[0] === b[0] ? 0 : direction * COLLATOR.compare(a[0], b[0])));
  return numbers.concat(texts, pairs.filter(([value]) => value === null)).map(([, one]) => one);
}

class ProductList {
  constructor(products) {
    this.products = products;
    this.columns = columnsFor(products);
    this.headers = this.columns.map(({ title, style }) => {
      if (!title) return element("td", style);
      const onclick = () => this.choose({ sort: this.sort === title ? `-${title}` : title });
      return element("th", style, Object.assign(element("button", "plain-button", title), { onclick }));
    });
    find("#listing thead").append(element("tr", "", this.headers));
    find("#shop").append(...REPORT.shops.map((name) => new Option(name, name)));
    find("#shop").parentNode.hidden = REPORT.shops.length < 2;
    find("#change").append(...KINDS.map((kind) => new Option(REPORT.kinds[kind], kind)));
    find("#search").hidden = find("#listing").hidden = false;
    this.listen();
    this.readAddress();
  }

  listen() {
    for (const id of CONTROLS) find(`#${id}`).oninput = ({ target }) => this.choose({ [id]: target.value });
    find("#search").addEventListener("input", () => find("#products").scrollIntoView());
    find("#search").onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      find("#listing tbody a, #elsewhere:not([hidden]) button")?.focus();
    };
    find("#elsewhere button").onclick = () => this.start(new URLSearchParams({ search: find("#search").value }));
    find("#clear").onclick = () => this.start(new URLSearchParams());
    find("#previous").onclick = () => this.turnTo(this.page - 1);
    find("#next").onclick = () => this.turnTo(this.page + 1);
    find("#close").onclick = () => find("dialog").close();
    find("dialog").onclose = () => {
      if (!this.choices.has("product") || find("dialog").open) return;
      if (history.state?.isDialog) history.back();
      else this.note({ product: "" });
    };
    window.onhashchange = () => {
      this.choices.delete("product");
      // Back from the dialog leaves the list, and the reader's place in it, as they were.
      if (location.hash.slice(1) === String(this.choices)) find("dialog").close();
      else this.readAddress();
    };
    document.onclick = (event) => {
      const address = event.target.closest('a[href^="#"]')?.hash;
      if (!address || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.follow(address);
    };
  }

  // A link within the page leads to a product, to a choice of products, or to a section.
  follow(address) {
    const wanted = new URLSearchParams(address.slice(1));
    if (wanted.has("product")) {
      if (!find("dialog").open) history.pushState({ isDialog: true }, "");
      return this.open(wanted.get("product"));
    }
    if (address.includes("=")) this.start(wanted);
    const section = find(address.includes("=") ? "#products" : address);
    Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
    section.scrollIntoView();
  }

  readAddress() {
    this.start(new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""));
    if (CONTROLS.some((id) => this.choices.has(id))) find("#products").scrollIntoView();
    if (this.choices.has("product")) this.open(this.choices.get("product"));
    else find("dialog").close();
  }

  start(choices) {
    this.choices = choices;
    for (const id of CONTROLS) {
      const control = Object.assign(find(`#${id}`), { value: choices.get(id) ?? "" });
      if (control.selectedIndex < 0) control.value = ""; // the address is of a report with other shops
    }
    this.choose({ page: choices.get("page") });
  }

  note(choices) {
    for (const [name, value] of Object.entries(choices)) {
      if (value) this.choices.set(name, value);
      else this.choices.delete(name);
    }
    const address = String(this.choices);
    if (address || location.hash.includes("=")) history.replaceState(history.state, "", `#${address}`);
  }

  open(id) {
    const product = this.products.find((one) => idOf(one) === id);
    this.note({ product: product && id });
    if (product) showDetails(product);
  }

  choose(choices) {
    this.note({ page: "", ...choices });
    const [search, shop, stock, change, when] = CONTROLS.map((id) => find(`#${id}`).value);
    const [isFound, isWanted] = [queryTest(search), moveTest(change, when)];
    const named = search ? this.products.filter(isFound) : this.products;
    const found = named.filter((one) => {
      one.move = one.moves === NONE ? null : one.moves.filter(isWanted).sort((a, b) => rankOf(a) - rankOf(b))[0] ?? null;
      if (((change || when) && !one.move) || (shop && REPORT.shops[one.shop] !== shop)) return false;
      if (stock && !(stock === "stale" ? one.staleSince : stock === "doubted" ? one.doubt : one.state === stock)) return false;
      // What is gone shows only when it is news or is looked for.
      return one.state !== "gone" || one.move || stock || search;
    });
    this.found = search && !this.choices.has("sort") ? byRelevance(this.sorted(found), search) : this.sorted(found);
    const hidden = search ? named.length - found.length : 0;
    find("#elsewhere").hidden = !hidden;
    find("#elsewhere button").textContent = `Show ${hidden.toLocaleString("en")} more that the filters hide`;
    const isFiltered = Boolean(search || shop || stock || change || when);
    const gone = found.filter(({ state }) => state === "gone").length;
    const count = `${(found.length - (isFiltered ? 0 : gone)).toLocaleString("en")} ${isFiltered ? "found" : "in all"}`;
    find("#count").textContent = count + (gone && !isFiltered ? `, and ${gone.toLocaleString("en")} just gone` : "");
    find("#clear").hidden = !isFiltered;
    this.show(Math.trunc(this.choices.get("page")) || 1);
  }

  sorted(products) {
    const placeOf = (sort) => this.columns.findIndex(({ title }) => title === sort?.replace(/^-/, ""));
    const chosen = this.choices.get("sort") ?? "Change";
    this.sort = placeOf(chosen) < 0 ? "Change" : chosen;
    const [place, direction] = [placeOf(this.sort), this.sort[0] === "-" ? -1 : 1];
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[place].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    return sortedBy(products, this.columns[place], direction);
  }

  turnTo(page) {
    this.note({ page });
    this.show(page);
    find("#products").scrollIntoView();
  }

  show(page) {
    this.page = Math.max(Math.min(page, Math.ceil(this.found.length / PAGE_SIZE)), 1);
    const start = (this.page - 1) * PAGE_SIZE;
    const end = Math.min(start + PAGE_SIZE, this.found.length);
    const cells = (one) => this.columns.map(({ style, show, value }) => element("td", style, (show ?? value)(one)));
    find("#listing tbody").replaceChildren(...this.found.slice(start, end).map((one) => element("tr", "", cells(one))));
    find("#range").textContent = end ? [start + 1, end].map((n) => n.toLocaleString("en")).join(" to ") : "No match";
    find("#previous").disabled = start === 0;
    find("#next").disabled = end === this.found.length;
  }
}

find("#count").textContent = "Loading…";
readProducts().then(
  (products) => (products.length ? new ProductList(products) : (find("#count").textContent = "None has been found yet.")),
  () => (find("#count").textContent = "This browser is too old to unpack the list."),
);
