// What a query finds among the site's pages: names first, and then what the pages say.
"use strict";

class SearchIndex {
  static RANK = { NAME: 9, WHOLE_WORDS: 4, GUESS: 3, STARTS: 0 };
  static SLICE = 20; // milliseconds of work between chances to type
  static CORRECTIONS = 3;
  static ENOUGH = 1000; // hits, after which the lesser pages are not searched

  // Words with a space on each side, so that " ma" finds those that begin with "ma".
  static spaced = (text) => ` ${Matcher.fold(text)} `;

  // Names can be found at once. `onRead` is called when the texts can be too.
  constructor(pages, onRead) {
    const isStory = (page) => Number(Matcher.STORIES.has(page.category));
    this.pages = pages.sort((one, other) => isStory(one) - isStory(other) || other.texts.length - one.texts.length);
    this.matcher = new Matcher(this.pages);
    this.read = [];
    this.holders = new Map(); // by word, the numbers of the pages that have it
    const { spaced, SLICE } = SearchIndex;
    const readOn = () => {
      for (const end = performance.now() + SLICE; !this.isRead && performance.now() < end; ) {
        const page = this.pages[this.read.length];
        const said = page.texts.map(([text]) => spaced(text));
        const [key, about] = [page.name, [page.blurb, ...(page.tags ?? [])].join(" ")].map(spaced);
        for (const word of new Set([key, about, ...said].join("").split(" "))) {
          if (!this.holders.has(word)) this.holders.set(word, []);
          this.holders.get(word).push(this.read.length);
        }
        this.read.push({ page, key, about, said });
      }
      if (this.isRead) onRead();
      else setTimeout(readOn);
    };
    setTimeout(readOn);
  }

  get isRead() {
    return this.read.length === this.pages.length;
  }

  // For each term, what finds it in a text: as typed, and also as a name that it may be a slip for.
  patterns(query) {
    return Matcher.terms(query).map((term) => {
      if (Matcher.UNSPACED.test(term)) return { whole: new RegExp(term), any: new RegExp(term) };
      const near = this.matcher.spellings(term);
      const isKnown = near[0]?.[1] >= Matcher.GRADE.START;
      const names = isKnown ? [] : near.slice(0, SearchIndex.CORRECTIONS).map(([{ word }]) => word);
      const forms = Matcher.forms(term);
      // Folding has left only letters and digits, which mean themselves in a pattern.
      return {
        whole: new RegExp(` (?:${forms.join("|")}) `),
        any: new RegExp(` (?:${term}|(?:${[...forms, ...names].join("|")}) )`),
      };
    });
  }

  // The pages that have something for every pattern, though perhaps not in one sentence.
  candidates(patterns) {
    if (!this.isRead || !patterns.length) return [];
    this.words ??= [...this.holders].map(([word, pages]) => [` ${word} `, pages]);
    const met = new Uint8Array(this.read.length);
    patterns.forEach(({ any }, done) => {
      for (const [word, pages] of this.words) {
        if (any.test(word)) for (const at of pages) if (met[at] === done) met[at] += 1;
      }
    });
    return this.read.filter((_, at) => met[at] === patterns.length);
  }

  // The best `limit` hits, how many were found, and a test for the words to mark in them.
  search(query, limit) {
    const { RANK, spaced } = SearchIndex;
    const patterns = this.patterns(query);
    const ranks = Array.from({ length: RANK.NAME + 1 }, () => []);
    let count = 0;
    const add = (rank, page, text, label, anchor) => {
      count += 1;
      if (ranks[rank].length < limit) ranks[rank].push({ page, text, label, anchor });
    };
    const named = new Set();
    const addNames = (found) => {
      for (const { entry, alias, isGuess } of found) {
        named.add(entry);
        add(isGuess ? RANK.GUESS : RANK.NAME, entry, alias ? `Also called ${alias}` : entry.blurb, entry.label);
      }
    };
    addNames(this.matcher.find(query));
    const phrase = spaced(query).trimEnd();
    for (const { page, key, about, said } of this.candidates(patterns)) {
      if (count > SearchIndex.ENOUGH) break;
      if (named.has(page)) continue;
      // A page's name stands for the words that its sentences leave out.
      const wanted = patterns.filter(({ any }) => !any.test(key));
      const rankOf = (text) => {
        if (!wanted.every(({ any }) => any.test(text))) return -1;
        const base = patterns.every(({ whole }) => whole.test(text) || whole.test(key)) ? RANK.WHOLE_WORDS : RANK.STARTS;
        return base + (wanted.length < patterns.length || text.includes(phrase) ? 1 : 0);
      };
      const before = count;
      said.forEach((text, at) => {
        const rank = rankOf(text);
        if (rank >= 0) add(rank, page, page.texts[at][0], page.texts[at][2], page.texts[at][1]);
      });
      const rank = count === before ? rankOf(about) : -1;
      if (rank >= 0) add(rank + 1, page, page.blurb, page.label);
    }
    const isLoose = !count && this.isRead;
    if (isLoose) addNames(this.matcher.find(query, true));
    const isHit = (word) => patterns.some(({ any }) => any.test(spaced(word)));
    return { hits: ranks.reverse().flat().slice(0, limit), count, isLoose, isHit };
  }
}
