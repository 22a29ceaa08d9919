// One row's questions: which is active, what has been answered, and the keys.

import { UNDECIDED, byId, make, option, speak } from "./dom.js";
import { holds } from "./filters.js";
import { WIDGETS } from "./widgets.js";

export class Form {
  // `save` is called with the values once every question has one.
  constructor(fields, row, save) {
    this.save = save;
    this.row = row;
    this.questions = fields.filter((field) => row.fields.includes(field.name)).map((field, at) => this.ask(field, at, row));
    byId("fields").replaceChildren(...this.questions.map((question) => question.box));
    this.questions[0].box.setAttribute("aria-describedby", "text");
    this.questions.find((question) => question.widget.paint)?.widget.paint();
    this.applyFilters();
    this.go(0);
  }

  // A follow-up is shown only while the answers before it ask for it.
  applyFilters() {
    const values = { ...this.row.known };
    for (const question of this.questions) {
      const condition = this.row.conditions[question.field.name];
      question.box.hidden = Boolean(condition) && !holds(condition, values);
      if (!question.box.hidden) values[question.field.name] = this.value(question);
    }
  }

  get asked() {
    return this.questions.filter((question) => !question.box.hidden);
  }

  ask(field, at, row) {
    const undecided = make("input", { type: "checkbox" });
    const done = () => this.confirm(at);
    const changed = () => {
      undecided.checked = false;
      this.applyFilters();
    };
    const widget = WIDGETS[field.widget](field, { text: row.text, done, changed });
    const opinions = (row.opinions ?? []).filter((opinion) => opinion.field === field.name);
    const said = opinions.map(({ reviewer, said, note }) =>
      make("p", {}, make("bdi", { class: "quiet" }, reviewer), ": ", make("bdi", {}, said), note && make("bdi", { class: "quiet" }, ` — ${note}`)),
    );
    const last = option("label", "x", undecided, "Cannot decide");
    last.classList.add("undecided");
    const box = make(
      "fieldset",
      { tabindex: -1 },
      make("legend", { dir: "auto" }, field.question),
      said.length ? make("div", { class: "opinions" }, ...said) : null,
      ...widget.parts,
      last,
      field.cases.length ? make("ul", { class: "cases" }, ...field.cases.map((each) => make("li", { dir: "auto" }, each))) : null,
    );
    box.addEventListener("focusin", () => this.activate(at));
    undecided.addEventListener("change", () => {
      if (undecided.checked && field.widget === "one") widget.value = null;
      this.applyFilters();
    });
    // Spans are too much work to mark again, so settling starts from the first reviewer's.
    const given = row.values?.[field.name] ?? (field.widget === "spans" ? opinions.find((each) => each.value !== UNDECIDED)?.value : null);
    if (given === UNDECIDED) undecided.checked = true;
    else if (given != null) widget.value = given;
    return { field, box, widget, undecided, confirmed: false };
  }

  activate(at) {
    if (this.at === at) return;
    this.at = at;
    this.questions.forEach((question, other) => question.box.classList.toggle("active", other === at));
    this.questions[at].widget.paint?.();
  }

  go(at) {
    this.activate(at);
    this.questions[at].widget.focus();
  }

  value({ undecided, widget }) {
    return undecided.checked ? UNDECIDED : widget.value;
  }

  // An empty list of tags or spans is an answer only once the reviewer has been there and said so.
  open() {
    return this.questions.findIndex((question) => {
      const value = this.value(question);
      return !question.box.hidden && (value === undefined || (value.length === 0 && !question.confirmed));
    });
  }

  confirm(at = this.at) {
    const question = this.questions[at];
    if (this.value(question) === undefined) {
      this.go(at);
      return speak(`${question.field.question} needs an answer.`);
    }
    question.confirmed = true;
    const next = this.questions.findIndex((other, place) => place > at && !other.box.hidden);
    if (next >= 0) this.go(next);
    else this.finish();
  }

  finish() {
    const open = this.open();
    if (open < 0) return this.save(Object.fromEntries(this.asked.map((each) => [each.field.name, this.value(each)])));
    this.go(open);
    speak(`${this.questions[open].field.question} needs an answer.`);
  }

  // Whether the key was used.
  press(event, key) {
    const question = this.questions[this.at];
    if (key === "x") {
      question.undecided.checked = true;
      question.undecided.dispatchEvent(new Event("change"));
      this.confirm();
    } else if (key === "n") byId("note").focus();
    else return question.widget.press?.(event, key) ?? false;
    return true;
  }
}
