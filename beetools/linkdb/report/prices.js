// Small pieces of the page, and how one product's prices are shown. A shop's text only ever becomes a text node.
"use strict";

const NOW = Number(document.body.dataset.now);
const PRICE = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 10 });
const SHARE = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

function element(name, className, ...content) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...content.filter((part) => part != null));
  return node;
}

function shape(name, attributes, ...content) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...content);
  return node;
}

function minute(seconds) {
  return new Date(seconds * 1000).toISOString().slice(0, 16).replace("T", " ");
}

function shownPrice(price, currency) {
  return price === null ? "" : `${PRICE.format(price)} ${currency}`.trim();
}

function shownMove(share) {
  if (share === null) return null;
  return element("span", share < 0 ? "fell" : "rose", `${share < 0 ? "▼" : "▲"} ${SHARE.format(Math.abs(share))}`);
}

// As `step_chart` in charts.py. Sending each product's path would double the size of the page.
function stepPath(points) {
  const known = points.map(([, price]) => price).filter((price) => price !== null);
  const [low, high, start] = [Math.min(...known), Math.max(...known), points[0][0]];
  const span = Math.max(NOW, points.at(-1)[0]) - start || 1;
  const xs = [...points.map(([at]) => (94 * (at - start)) / span), 100];
  const steps = points.map(([, price], place) => {
    if (price === null) return "";
    const y = high > low ? (100 * (high - price)) / (high - low) : 50;
    const isDrawing = place > 0 && points[place - 1][1] !== null;
    return `${isDrawing ? "L" : "M"}${xs[place].toFixed(1)} ${y.toFixed(1)}H${xs[place + 1].toFixed(1)}`;
  });
  return steps.join("");
}

function priceLine(points) {
  if (!points.length) return null;
  const box = { class: "spark", viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true };
  return shape("svg", box, shape("path", { class: "line", d: stepPath(points) }));
}

function factTable(pairs) {
  const rows = pairs.map(([name, value]) => element("tr", "", element("td", "faint", name), element("td", "", value)));
  return element("table", "", element("tbody", "", ...rows));
}

function priceHistory({ prices, currency }) {
  if (!prices.length) return [];
  const pairs = prices.map(([at, price]) => [minute(at), shownPrice(price, currency) || "gone, or no price"]);
  return [element("h3", "", "Price history"), priceLine(prices), factTable(pairs.reverse())];
}
