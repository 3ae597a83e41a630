// The reader's own grades, and their download for 'scanbench calibrate'.

// A label is kept with the answer that it was given to. Another run of the same
// model on the same cases shares the store, and takes a label only where it gave
// the same answer.
const labels = {
  stored: storage.get(runKey) ?? {},

  place: (id, arm, repeat) => JSON.stringify([id, arm, repeat]),

  answerOf: (sheet, reply) => sheet.texts[reply.answers?.[0] ?? 0],

  get(id, sheet, arm, reply) {
    const kept = this.stored[this.place(id, arm, reply.repeat)];
    return kept?.answer === this.answerOf(sheet, reply) ? kept.label : undefined;
  },

  // toggle sets a label, or takes it back if it is the one that is set.
  toggle(id, sheet, arm, reply, label) {
    const place = this.place(id, arm, reply.repeat);
    if (this.get(id, sheet, arm, reply) === label) delete this.stored[place];
    else this.stored[place] = { label, answer: this.answerOf(sheet, reply) };
    storage.set(runKey, this.stored);
  },

  // rows returns case, arm, repeat and label, in the order of the cases.
  rows(cases) {
    const ids = new Set(Object.keys(this.stored).map((place) => JSON.parse(place)[0]));
    return cases.filter(({ id }) => ids.has(id)).flatMap(({ id, sheet }) =>
      (sheet.arms ?? []).flatMap(({ arm, replies }) =>
        replies.map((reply) => [id, arm, reply.repeat, this.get(id, sheet, arm, reply)]).filter((row) => row[3])));
  },

  download(cases) {
    const lines = [["case", "arm", "repeat", "label"], ...this.rows(cases)].map((row) => `${row.map(csvCell).join(",")}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
    h("a", { href, download: "labels.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

// csvCell guards a formula exactly as Safe in internal/cell does, since
// 'scanbench calibrate' undoes that.
function csvCell(value) {
  const text = String(value).replace(/^(?= *[=+\-@'\t\r\n＝＋－＠])/, "'");
  return /[",\r\n]|^\s/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
