"use strict";
// Words of any script, shown so that each difference between two of them can be seen.

// What the eye cannot see is spelled out, and so cannot reorder the text around it either.
function visible(text) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return text.replace(/(?! )[\p{Cc}\p{Cf}\p{Z}]/gu, (character) => `‹U+${code(character)}›`);
}

// Joiners are ordinary spelling in several scripts, so they show only where they are the difference.
const keepingJoiners = (text) => text.replace(/[^\u200c\u200d]+/gu, visible);
const word = (text) => element("bdi", { className: text.length > 26 ? "long" : "" }, keepingJoiners(text));

const segmenter = Intl.Segmenter && new Intl.Segmenter();
const LAM = /^\u0644\p{M}*$/u, ALEF = /^[\u0622\u0623\u0625\u0627\u0671]/u;

// What is drawn as one shape: a letter with its marks, or lam and alef. A highlight inside one would not show.
function glyphs(text) {
  const shapes = [];
  for (const letter of segmenter ? Array.from(segmenter.segment(text), (part) => part.segment) : text)
    shapes.push(ALEF.test(letter) && LAM.test(shapes.at(-1) ?? "") ? shapes.pop() + letter : letter);
  return shapes;
}

const MOST_COMPARED = 1000;

// The runs that two words share, as {same}, and between them {own, other}, by a longest common subsequence.
function differences(own, other) {
  const a = glyphs(own), b = glyphs(other);
  if (Math.max(a.length, b.length) > MOST_COMPARED) return [{ same: own }];
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i][j] = a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
  const runs = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const shared = a[i] === b[j];
    if (!runs.length || shared !== "same" in runs.at(-1)) runs.push(shared ? { same: "" } : { own: "", other: "" });
    const run = runs.at(-1);
    if (shared) {
      run.same += a[i++];
      j++;
    } else if (j === b.length || (i < a.length && lengths[i + 1][j] >= lengths[i][j + 1])) run.own += a[i++];
    else run.other += b[j++];
  }
  return runs;
}

// `own`, with what `other` lacks inside `tag`. If `own` only lacks letters, empty tags show where.
function marked(own, other, tag) {
  const runs = differences(own, other), onlyLacks = !runs.some((run) => run.own);
  const parts = runs.map((run) =>
    "same" in run ? keepingJoiners(run.same) : run.own || onlyLacks ? element(tag, {}, visible(run.own)) : "");
  return element("bdi", {}, ...parts);
}

// Each right-to-left word or pattern is isolated, with its variables and its # for the edge of a word, so that
// these stand on its own side, and `lemma → form` keeps its order.
const RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc";
const RIGHT_TO_LEFT_RUN = new RegExp(`([\\d#◌\\p{M}]*[${RIGHT_TO_LEFT}](?:[\\d#◌\\p{M}]| ?[${RIGHT_TO_LEFT}])*)`, "u");

// A mark that has no letter gets a dotted circle to stand on.
function sentence(text) {
  const runs = visible(text).replace(/(?<=['#])\p{M}/gu, "◌$&").split(RIGHT_TO_LEFT_RUN);
  return runs.map((run, at) => (at % 2 ? element("bdi", { dir: "rtl" }, run) : run));
}
