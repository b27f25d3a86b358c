
// The table of products. All are searched and sorted in memory, and only one screenful is in the document.

const PAGE_SIZE = 25;
const MOST_FIELD_COLUMNS = 3;
const COLLATOR = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const find = (selector) => document.querySelector(selector);

// So that "cafe" finds "Café".
function searchable(text) {
  return text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
}

function readProducts() {
  const products = [];
  for (const block of document.querySelectorAll('script[type="application/json"]')) {
    for (const row of JSON.parse(block.textContent)) {
      const [site, key, name, url, price, currency, changedAt, move, prices, fields] = row;
      const words = [site, key, name, url, price?.toFixed(2), currency, ...Object.values(fields)];
      const text = searchable(words.join(" "));
      products.push({ site, key, name, url, price, currency, changedAt, move, prices, fields, text });
    }
    block.remove();
  }
  return products;
}

// The fields that most products have, and that do not merely repeat the key.
function commonFields(products) {
  const counts = new Map();
  for (const { fields, key } of products) {
    for (const name in fields) {
      if (String(fields[name]) !== key) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_FIELD_COLUMNS);
}

// report/markup.py lets only http and https URLs through.
function linked(text, url) {
  return url ? Object.assign(element("a", "", text), { href: url }) : text;
}

function columnsFor(products) {
  const some = (test) => products.some(test);
  const fieldColumn = (name) => ({
    title: name,
    value: ({ fields }) => (Object.hasOwn(fields, name) ? fields[name] : null),
  });
  return [
    { title: "Product", value: (one) => one.name, show: (one) => [linked(one.name, one.url)] },
    some((one) => one.price !== null) && {
      title: "Price",
      style: "number",
      value: (one) => one.price,
      show: (one) => [shownPrice(one.price, one.currency)],
    },
    some((one) => one.prices.length) && {
      title: "Last move",
      style: "trend",
      value: (one) => one.move,
      show: (one) => [priceLine(one.prices), shownMove(one.move)],
    },
    ...commonFields(products).map(fieldColumn),
    some((one) => one.key !== one.url) && { title: "Key", style: "faint", value: (one) => one.key },
    some((one) => one.site !== products[0].site) && { title: "Site", style: "faint", value: (one) => one.site },
    {
      title: "Changed",
      style: "moment",
      value: (one) => one.changedAt,
      show: (one) => [minute(one.changedAt).slice(0, 10)],
    },
  ].filter(Boolean);
}

// Numbers come before text, and products without a value come last in either direction.
function sortedBy(products, column, direction) {
  const pairs = products.map((one) => [column.value(one), one]);
  const numbers = pairs.filter(([value]) => typeof value === "number");
  const texts = pairs.filter(([value]) => typeof value === "string");
  numbers.sort((a, b) => direction * (a[0] - b[0]));
  texts.sort((a, b) => (a[0] === b[0] ? 0 : direction * COLLATOR.compare(a[0], b[0])));
  return numbers.concat(texts, pairs.filter(([value]) => value === null)).map(([, one]) => one);
}

function button(className, text, onclick) {
  return Object.assign(element("button", className, text), { onclick });
}

function showDetails(product) {
  const { site, key, url, price, currency, fields } = product;
  const facts = [
    ["price", shownPrice(price, currency)],
    ...Object.entries(fields),
    ["key", key],
    ["site", site],
    ["url", url && linked(url, url)],
  ];
  find("dialog h2").textContent = product.name;
  find("#facts").replaceChildren(factTable(facts.filter(([, value]) => (value ?? "") !== "")), ...priceHistory(product));
  find("dialog").showModal();
}

class Listing {
  constructor(products) {
    this.products = this.sorted = products;
    this.columns = columnsFor(products);
    this.headers = this.columns.map((column, place) =>
      element("th", column.style, button("sort", column.title, () => this.sort(place))),
    );
    find("#listing thead").append(element("tr", "", ...this.headers, element("td")));
    find("#search").oninput = () => this.search();
    find("#previous").onclick = () => this.show(this.start - PAGE_SIZE);
    find("#next").onclick = () => this.show(this.start + PAGE_SIZE);
    find("#close").onclick = () => find("dialog").close();
    find("#search").hidden = find("#listing").hidden = false;
  }

  sort(place) {
    const direction = this.headers[place].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[place].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    this.sorted = sortedBy(this.products, this.columns[place], direction);
    this.search();
  }

  search() {
    const words = searchable(find("#search").value).split(/\s+/).filter(Boolean);
    this.found = this.sorted.filter(({ text }) => words.every((word) => text.includes(word)));
    const [found, all] = [this.found, this.products].map(({ length }) => length.toLocaleString("en"));
    find("#count").textContent = words.length ? `${found} of ${all}` : `${all} in all`;
    this.show(0);
  }

  show(start) {
    const end = Math.min(start + PAGE_SIZE, this.found.length);
    this.start = start;
    find("#listing tbody").replaceChildren(...this.found.slice(start, end).map((one) => this.row(one)));
    find("#range").textContent = end ? [start + 1, end].map((n) => n.toLocaleString("en")).join(" to ") : "No match";
    find("#previous").disabled = start === 0;
    find("#next").disabled = end === this.found.length;
  }

  row(product) {
    const cells = this.columns.map(({ style, show, value }) =>
      element("td", style, ...(show ? show(product) : [value(product)])),
    );
    return element("tr", "", ...cells, element("td", "number", button("more", "Details", () => showDetails(product))));
  }
}

const products = readProducts();
if (products.length) new Listing(products).search();
else find("#products").append(element("p", "nothing", "No product has been found yet."));
