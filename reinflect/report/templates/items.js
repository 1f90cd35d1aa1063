"use strict";
// The items that some system got wrong, as page_items.py packs them, and what can be counted from them.

// Filled by `unpack`.
const report = {};

async function unpack(packed) {
  const text = atob(packed), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = await new Response(inflated).json();
  Object.assign(report, data, {
    groupOf: new Map(data.groupOf),
    averaged: new Map(data.averaged),
    languages: data.languages.map((language) => new Language(language)),
  });
}

class Language {
  constructor(packed) {
    Object.assign(this, packed);
    this.title = this.details ? `${this.name}, ${this.details}` : this.name;
    this.failed = Array.from(this.verdicts[0].keys());
    this.slices = new Map(this.slices.map(([name, value, column, n, codes]) =>
      [`${name} ${value}`, { name, value, column, n, codes }]));
    // Where each item's forms start.
    this.starts = [0];
    for (const item of this.lemma.keys())
      this.starts.push(this.starts[item] + this.given.reduce((most, given) => Math.max(most, given[item]), 0));
  }

  // The verdicts of a system, or of each of its seeds.
  verdictsOf(name) {
    return this.verdicts.filter((_, at) => [this.systems[at], report.groupOf.get(this.systems[at])].includes(name));
  }

  hasWords(item) {
    return item < this.lemma.length;
  }

  tags(item) {
    return this.bundles[this.codes.bundle[item]];
  }

  // The failed items of a slice, or all of them.
  inSlice(title) {
    if (!title) return this.failed;
    const slice = this.slices.get(title);
    if (!slice) return [];
    this.byCode ??= {};
    this.byCode[slice.column] ??= this.failed.reduce((groups, item) => {
      (groups[this.codes[slice.column][item]] ??= []).push(item);
      return groups;
    }, {});
    slice.items ??= slice.codes.flatMap((code) => this.byCode[slice.column][code] ?? []).sort((a, b) => a - b);
    return slice.items;
  }

  size(title) {
    return title ? this.slices.get(title)?.n ?? 0 : this.n;
  }

  // Gold first, and then each other form, with the systems that gave it.
  answers(item) {
    const answers = [{ form: this.gold[item], systems: [] }];
    this.systems.forEach((system, at) => {
      const given = this.given[at][item], place = this.starts[item] + given - 1;
      const [kind, errorClass] = report.verdicts[this.verdicts[at][item]] ?? [];
      answers[given] ??= { form: this.forms[place], evidence: this.evidence[place], kind, errorClass, systems: [] };
      answers[given].systems.push(system);
    });
    return answers;
  }

  // For each bundle, its features.
  get features() {
    return (this.splitBundles ??= this.bundles.map(featuresOf));
  }

  // Each item's words as a search sees them.
  get searchable() {
    return (this.folded ??= this.lemma.map((lemma, item) =>
      fold([lemma, this.gold[item], ...this.forms.slice(this.starts[item], this.starts[item + 1])].join("\t"))));
  }

  // The items that pass the filters, and how many errors they hold of the systems asked for.
  find({ wrong, also, right, slice, kind }, terms) {
    const asked = wrong ? this.verdictsOf(wrong) : this.verdicts;
    const alsoWrong = this.verdictsOf(also), wantedRight = this.verdictsOf(right);
    const counts = report.verdicts.map((meaning) => meaning !== null && (!kind || meaning.includes(kind)));
    const inBundles = terms.map((term) => this.features.map(term.inBundle));
    const matches = (item) => terms.every((term, at) =>
      inBundles[at][this.codes.bundle[item]] || (this.hasWords(item) && term.inWords(this.searchable[item])));
    const found = { items: [], errors: 0 };
    if (right && !wantedRight.length) return found;
    for (const item of this.inSlice(slice)) {
      const errors = asked.reduce((sum, verdicts) => sum + counts[verdicts[item]], 0);
      if (!errors || wantedRight.some((verdicts) => verdicts[item])) continue;
      if ((also && !alsoWrong.some((verdicts) => verdicts[item])) || !matches(item)) continue;
      found.items.push(item);
      found.errors += errors;
    }
    return found;
  }

  // How two systems fare on a slice.
  pair(a, b, slice) {
    const [ofA, ofB] = [a, b].map((name) => this.verdicts[this.systems.indexOf(name)]);
    const counts = { n: this.size(slice), onlyA: 0, onlyB: 0, neither: 0 };
    for (const item of this.inSlice(slice)) {
      if (ofA[item] && ofB[item]) counts.neither++;
      else if (ofB[item]) counts.onlyA++;
      else if (ofA[item]) counts.onlyB++;
    }
    return counts;
  }

  // p as text, and whether it is significant.
  test(a, b) {
    return this.tests.find(([x, y]) => (x === a && y === b) || (x === b && y === a))?.slice(2);
  }
}

// Searching

// Tatweel and joiners change only how a word looks.
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0640\p{Cf}]/gu, "");
const featuresOf = (bundle) => bundle.toUpperCase().split(/[;(),]/).filter(Boolean);

// A word is found whatever marks it has beyond those typed. Features are found in any order.
// What is typed exactly as a feature is taken for nothing else, or V would find every word with a v.
function searchTerms(query, languages) {
  return query.split(/\s+/).filter(Boolean).map((term) => {
    const features = featuresOf(term), letters = fold(term).match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
    const escaped = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
    const withMarks = ([base, ...marks]) =>
      escaped(base) + marks.map((mark) => `(?=\\p{M}*${escaped(mark)})`).join("");
    const pattern = new RegExp(letters.map(withMarks).join("\\p{M}*"), "u");
    const onlyTags = languages.some((language) => language.features.some((has) => has.includes(term)));
    return {
      inBundle: (has) => features.length > 0 && features.every((feature) => has.includes(feature)),
      inWords: (words) => !onlyTags && pattern.test(words),
    };
  });
}
