// Finds names as a reader half remembers them. Search and the graph's filter both use it.
"use strict";

class Matcher {
  // How well a word that was typed fits a word of a name. Below `PART`, it is a guess.
  static GRADE = { SAME: 1, PLURAL: 0.95, START: 0.75, PART: 0.6, SOUND: 0.55, SLIP: 0.5, SLIPS: 0.35 };
  static SMALL = new Set(["the", "a", "an", "of", "and"]);
  // These are named after other things, which should come before them.
  static STORIES = new Set(["events", "threads", "recaps"]);
  // Scripts that are written without spaces match anywhere.
  static UNSPACED = /^[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff]/;
  static PLAIN = { æ: "ae", œ: "oe", ß: "ss", þ: "th", ð: "d", đ: "d", ø: "o", ł: "l", ı: "i" };
  static MOST_TERMS = 12;
  static LONGEST = 60;

  // Lower-case words with no accents or possessives, and one space between them.
  static fold(text) {
    const bare = text.toLowerCase().replace(/['’ʼ]s\b/g, "").replace(/['’ʼ]/g, "");
    if (!/[^\0-\x7f]/.test(bare)) return bare.replace(/[^a-z0-9]{2,}|[^a-z0-9 ]/g, " ").trim();
    return bare
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, "")
      .replace(/[æœßþðđøłı]/g, (letter) => Matcher.PLAIN[letter])
      .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
      .trim();
  }

  // The words that count. "The" counts only where there is nothing else.
  static terms(text) {
    const all = Matcher.fold(text).split(" ").filter(Boolean);
    const telling = all.filter((word) => !Matcher.SMALL.has(word));
    return (telling.length ? telling : all).slice(0, Matcher.MOST_TERMS);
  }

  // A word, and what may be its singular or plural.
  static forms(word) {
    if (word.length < 3) return [word];
    const endings = [[/$/, "s"], [/(?<=[sxzho])$/, "es"], [/y$/, "ies"], [/fe?$/, "ves"], [/man$/, "men"]];
    const plurals = [[/(?<=..[^s])s$/, ""], [/(?<=.[sxzho])es$/, ""], [/(?<=..)ies$/, "y"], [/ves$/, "f"], [/ves$/, "fe"], [/men$/, "man"]];
    return [...new Set([word, ...[...endings, ...plurals].map((rule) => word.replace(...rule))])];
  }

  // The same for spellings that are said alike, such as Isolde and Ysolt.
  static sound(word) {
    const alike = { ph: "f", c: "k", q: "k", x: "ks", z: "s", y: "i", ee: "i", d: "t", h: "" };
    return word.replace(/ph|ee|[cqxzydh]/g, (letters) => alike[letters]).replace(/(.)\1+/g, "$1").replace(/e$/, "");
  }

  static letters(word) {
    let set = 0;
    for (let at = 0; at < word.length; at++) set |= 1 << word.charCodeAt(at) % 32;
    return set;
  }

  // How many letters are wrong, missing, extra or swapped: against all of `word`, and against its start.
  static slips(term, word) {
    let [older, old] = [[], Array.from({ length: word.length + 1 }, (_, at) => at)];
    for (let i = 1; i <= term.length; i++) {
      const row = [i];
      for (let j = 1; j <= word.length; j++) {
        row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + (term[i - 1] === word[j - 1] ? 0 : 1));
        const isSwapped = i > 1 && j > 1 && term[i - 1] === word[j - 2] && term[i - 2] === word[j - 1];
        if (isSwapped) row[j] = Math.min(row[j], older[j - 2] + 1);
      }
      if (Math.min(...row) > 2) return [Infinity, Infinity];
      [older, old] = [old, row];
    }
    return [old[word.length], Math.min(...old)];
  }

  // Each entry has a `name`, a `category` and its `aliases`. Among equals, the earlier comes first.
  constructor(entries) {
    this.words = new Map();
    this.recent = new Map(); // by term: as one types, all but the last are asked for again
    const file = (text, name, isJoined) => {
      const word = text.slice(0, Matcher.LONGEST);
      if (!this.words.has(word)) {
        this.words.set(word, { word, sound: Matcher.sound(word), letters: Matcher.letters(word), names: [], isJoined });
      }
      const filed = this.words.get(word);
      filed.isJoined &&= isJoined;
      filed.names.push([name, isJoined ? name.size : 1]);
    };
    entries.forEach((entry, order) => {
      for (const [at, text] of [entry.name, ...entry.aliases].entries()) {
        const [words, folded] = [Matcher.terms(text), Matcher.fold(text)];
        const name = { entry, order, folded, alias: at ? text : null, size: words.length };
        for (const word of words) file(word, name, false);
        for (const joined of new Set([words.join(""), folded.replaceAll(" ", "")])) {
          if (joined !== words[0]) file(joined, name, true);
        }
      }
    });
  }

  // The words of names that a term may stand for, each with its grade, the best first.
  spellings(term) {
    if (this.recent.size > 4 * Matcher.MOST_TERMS) this.recent.clear();
    if (!this.recent.has(term)) this.recent.set(term, this.graded(term).sort((one, other) => other[1] - one[1]));
    return this.recent.get(term);
  }

  graded(typed) {
    const { GRADE } = Matcher;
    const term = typed.slice(0, Matcher.LONGEST);
    const [forms, sound, letters] = [Matcher.forms(term), Matcher.sound(term), Matcher.letters(term)];
    const parts = Matcher.UNSPACED.test(term) ? [term] : forms.filter((form) => form.length > (form === term ? 2 : 3));
    const allowed = term.length < 4 || /\d/.test(term) ? 0 : term.length < 6 ? 1 : 2;
    const grade = (filed) => {
      const { word } = filed;
      if (word === term) return GRADE.SAME;
      if (forms.includes(word)) return GRADE.PLURAL;
      if (word.startsWith(term)) return GRADE.START;
      if (!filed.isJoined && parts.some((part) => word.includes(part))) return GRADE.PART;
      if (sound.length > 2 && filed.sound === sound) return GRADE.SOUND;
      // Each letter that the word lacks is a slip, which rules most words out at little cost.
      let lacking = letters & ~filed.letters;
      for (let n = 0; n < allowed; n++) lacking &= lacking - 1;
      if (!allowed || lacking || word.length < term.length - allowed) return 0;
      const [whole, start] = Matcher.slips(term, word.slice(0, term.length + 3));
      if (whole === 1) return GRADE.SLIP;
      return whole <= allowed || (start === 1 && term.length > 4) ? GRADE.SLIPS : 0;
    };
    const found = [];
    for (const filed of this.words.values()) {
      const fit = grade(filed);
      if (fit) found.push([filed, fit]);
    }
    return found;
  }

  // By name: how many of the terms it has, how well, and how much of it they cover.
  tally(terms) {
    const tallies = new Map();
    for (const term of terms) {
      const best = new Map();
      for (const [filed, grade] of this.spellings(term)) {
        for (const [name, size] of filed.names) {
          // The start of a joined name is only its first word.
          const covers = grade === Matcher.GRADE.START || grade === Matcher.GRADE.SLIPS ? 1 : size;
          if (!(best.get(name)?.grade >= grade)) best.set(name, { grade, covers });
        }
      }
      for (const [name, { grade, covers }] of best) {
        const { count = 0, sum = 0, least = 1, covered = 0 } = tallies.get(name) ?? {};
        tallies.set(name, { count: count + 1, sum: sum + grade, least: Math.min(least, grade), covered: covered + covers });
      }
    }
    return tallies;
  }

  // The entries that a query names, the best first. With `loosely`, one good word of it is enough.
  find(query, loosely = false) {
    const [terms, folded] = [Matcher.terms(query), Matcher.fold(query)];
    const best = new Map();
    // "Still glass" may be one word, and so may "an selm".
    const joined = new Set([terms.join(""), folded.replaceAll(" ", "")].filter((word) => word && word !== terms[0]));
    for (const reading of [terms, ...[...joined].map((word) => [word])]) {
      for (const [name, { count, sum, least, covered }] of this.tally(reading)) {
        if (count < reading.length && !(loosely && least >= Matcher.GRADE.PLURAL)) continue;
        const { entry, alias, order } = name;
        const bonus = (name.folded === folded ? 0.1 : 0) - (alias ? 0.03 : 0) - (Matcher.STORIES.has(entry.category) ? 0.08 : 0);
        const score = sum / reading.length + 0.1 * Math.min(1, covered / name.size) + bonus;
        const isGuess = least < Matcher.GRADE.PART;
        if (!(best.get(entry)?.score >= score)) best.set(entry, { entry, alias, order, score, isGuess });
      }
    }
    return [...best.values()].sort((one, other) => other.score - one.score || one.order - other.order);
  }
}
