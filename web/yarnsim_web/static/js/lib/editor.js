// The code editor.
import CodeMirror from "../../vendor/codemirror/codemirror.js";

// Tab indents, but after Escape it leaves the editor.
const LEAVING = { Tab: false, "Shift-Tab": false };
const MOST_REMARKS = 200;

export class Editor {
  #remarks = [];

  constructor(parent, label, onChange) {
    this.code = CodeMirror(parent, {
      mode: "yaml",
      lineNumbers: true,
      screenReaderLabel: label,
      extraKeys: {
        Tab: (code) => (code.somethingSelected() ? code.indentSelection("add") : code.replaceSelection("  ")),
        "Shift-Tab": "indentLess",
        Esc: (code) => code.addKeyMap(LEAVING),
      },
    });
    this.code.on("blur", () => this.code.removeKeyMap(LEAVING));
    this.code.on("changes", () => {
      const mode = /^\s*</.test(this.code.getLine(0)) ? "xml" : "yaml";
      if (mode !== this.code.getOption("mode")) this.code.setOption("mode", mode);
      onChange?.();
    });
  }

  get text() {
    return this.code.getValue();
  }

  /** Replaces only what differs, so that the cursor, the scroll position and undo survive. */
  set text(wanted) {
    const [old, text] = [this.text, wanted.replace(/\r\n?/g, "\n")];
    if (old === text) return;
    const most = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < most && old[start] === text[start]) start++;
    while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) end++;
    const [from, to] = [start, old.length - end].map((index) => this.code.posFromIndex(index));
    this.code.replaceRange(text.slice(start, text.length - end), from, to);
  }

  /** Starts afresh, with nothing to undo. */
  load(text) {
    this.code.setValue(text);
    this.code.clearHistory();
  }

  /** Each is {severity, message, line}, and is shown under its line. */
  showRemarks(remarks) {
    this.code.operation(() => {
      for (const widget of this.#remarks) widget.clear();
      this.#remarks = remarks.filter(({ line }) => line).slice(0, MOST_REMARKS).map(({ severity, message, line }) => {
        const note = Object.assign(document.createElement("div"), { className: `remark ${severity}`, textContent: message });
        return this.code.addLineWidget(Math.min(line, this.code.lineCount()) - 1, note, { noHScroll: true });
      });
    });
  }

  goTo(line) {
    this.code.setCursor(line - 1);
    this.code.scrollIntoView({ line: Math.min(line, this.code.lineCount()) - 1, ch: 0 }, 120);
  }
}
