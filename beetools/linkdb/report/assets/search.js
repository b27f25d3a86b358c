
// Which products a query finds.

const PLAIN_LETTERS = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const STOCK_PHRASES = [[/\b(sold[ -]?out|out[ -]?of[ -]?stock|not in stock)\b/, "out"], [/\bin[ -]?stock\b/, "in"]];
const SHORTEST_COMPOUND_PART = 5;

// Words between single spaces, so that "grösse" finds "Größe" and "cafe" finds "Café".
function plainWords(text) {
  if (!/[^ -~]/.test(text)) return text.toLowerCase().replace(/[^a-z0-9]+/g, " ").trim(); // the same, but quicker
  const letters = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u00ad]/g, "");
  return letters.replace(/[ßøłđıæœς]/g, (letter) => PLAIN_LETTERS[letter]).replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim();
}

// Made on the first search. An address is no part of it, as its words say little of the product.
function wordsOf(product) {
  if (product.words) return product.words;
  const { name, key, fields, variants } = product;
  const codes = variants.flatMap(([variant, id]) => [variant, id]);
  const parts = [name, isUrl(key) ? "" : key, ...Object.values(fields), ...codes];
  const text = parts.join(" ").toLowerCase();
  const spelledOut = /[äöü]/.test(text) ? text.replace(/[äöü]/g, "$&e") : "";
  return (product.words = ` ${plainWords(`${text} ${spelledOut}`)} `);
}

// A word of the query is the start of a word, or the end of a compound: "kanne" finds "Teekanne".
function wordTest(word) {
  if (UNSPACED.test(word)) return (words) => words.includes(word);
  const [start, end] = [` ${word}`, `${word} `];
  const mayEndCompound = word.length >= SHORTEST_COMPOUND_PART && !/\d/.test(word);
  return (words) => words.includes(start) || (mayEndCompound && words.includes(end));
}

function queryTest(query) {
  let rest = query.trim().toLowerCase();
  if (isUrl(rest)) return ({ url }) => Boolean(url?.toLowerCase().startsWith(rest));
  const [phrase, state] = STOCK_PHRASES.find(([pattern]) => pattern.test(rest)) ?? [];
  if (phrase) rest = rest.replace(phrase, " ");
  const tests = rest.split(/\s+/).filter(Boolean).map((word) => {
    const [isInWords, amount] = [wordTest(plainWords(word) || word), Number(word.replace(",", "."))];
    return (product) => isInWords(wordsOf(product)) || product.price === amount;
  });
  return (product) => (!state || product.state === state) && tests.every((test) => test(product));
}

// Those whose names have more of the query's words, whole, come first. Equals keep their order.
function byRelevance(products, query) {
  const words = plainWords(query).split(" ").map((word) => ` ${word} `);
  const ranks = [];
  for (const product of products) {
    const name = ` ${plainWords(product.name)} `;
    (ranks[words.filter((word) => !name.includes(word)).length] ??= []).push(product);
  }
  return ranks.flat();
}
