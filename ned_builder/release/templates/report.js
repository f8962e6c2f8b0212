"use strict";
// Names and descriptions are people's text: they reach the page only as text nodes.
const CLASSES_AT_ONCE = 25;
const { classes, names } = JSON.parse(document.getElementById("data").textContent);
const [filters, found, list, more] = ["filters", "found", "classes", "more"].map((id) => document.getElementById(id));
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const foldedNames = names.map(fold);
const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
let matches = [];
let words = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function chips(numbers, kind) {
  const isMatch = (number) => words.length && words.every((word) => foldedNames[number].includes(word));
  return numbers.map((number) => element("span", isMatch(number) ? `${kind} matched` : kind, names[number]));
}

function query([id, liked, disliked, ambiguous]) {
  const flag = ambiguous ? [element("em", "", "ambiguous")] : [];
  return element("div", "names", element("code", "", id), ...chips(liked, "liked"), ...chips(disliked, "disliked"), ...flag);
}

function members(title, numbers, kind) {
  if (!numbers.length) return [];
  const row = element("div", "names");
  chips(numbers, kind).forEach((chip) => row.append(chip));
  return [element("h3", "", title), row];
}

function classEntry(entry) {
  const facts = [
    entry.split,
    counted(entry.samples, "sample", "samples"),
    counted(entry.positives.length, "positive", "positives"),
    counted(entry.negatives.length, "negative", "negatives"),
    `${entry.unjudged.toLocaleString("en")} unjudged`,
  ];
  const shown = entry.queries.find(([id]) => words.includes(id)) ?? entry.queries[0];
  const heading = [element("b", "", entry.description), element("small", "", facts.join(" · "))];
  const details = element("details", "", element("summary", "", ...heading, query(shown)));
  const open = () => {
    const others = entry.queries.filter((other) => other !== shown).map(query);
    const unlisted = entry.samples - entry.queries.length;
    details.append(
      ...others,
      ...(unlisted ? [element("div", "names quiet", `and ${unlisted.toLocaleString("en")} more in the release`)] : []),
      ...members(`P, the answer of class ${entry.id}`, entry.positives, "liked"),
      ...members("N, what it dislikes", entry.negatives, "disliked"),
    );
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}

function showMore() {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + CLASSES_AT_ONCE).map(classEntry));
  more.hidden = list.childElementCount >= matches.length;
}

function search() {
  const { search: box, protocol, split, coarse } = filters.elements;
  words = fold(box.value).split(/\s+/).filter(Boolean);
  const inNames = words.map((word) => foldedNames.map((name) => name.includes(word)));
  const inDescription = (entry, word) => (entry.folded ??= fold(entry.description)).includes(word);
  const hasWord = (entry, word, position) =>
    inDescription(entry, word) ||
    entry.id === word ||
    entry.queries.some(([id]) => id === word) ||
    [entry.positives, entry.negatives].some((numbers) => numbers.some((number) => inNames[position][number]));
  const wordsInDescription = (entry) => words.filter((word) => inDescription(entry, word)).length;
  matches = classes[protocol.value]
    .filter((entry) => [entry.split, ""].includes(split.value) && [entry.coarse_class, ""].includes(coarse.value))
    .filter((entry) => words.every((word, position) => hasWord(entry, word, position)))
    .sort((one, other) => wordsInDescription(other) - wordsInDescription(one));
  const samples = matches.reduce((sum, entry) => sum + entry.samples, 0);
  found.textContent = `${counted(matches.length, "class", "classes")}, ${counted(samples, "sample", "samples")}`;
  list.replaceChildren();
  showMore();
}

filters.addEventListener("input", search);
filters.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
search();
