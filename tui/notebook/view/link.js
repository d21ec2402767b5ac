const PATIENCE_MS = 1000;

/** What the view wants to show, and the newest page that the kernel has answered with. */
class Link {
  // Every view of a widget sees every page, so each request says whose it is.
  id = `es-${Math.random().toString(36).slice(2)}`;
  #asked = 0;
  #answered = 0;
  #sent;
  #timer;
  /** Whether the kernel is taking long over the last request. */
  slow = false;

  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.#adopt(model.get("_page"));
    model.on("change:_page", this.#receive);
  }

  close() {
    clearTimeout(this.#timer);
    this.model.off("change:_page", this.#receive);
  }

  /** Whether the page's rows answer what is typed and clicked now. */
  get fresh() {
    const { want, page } = this;
    return (
      !want.edits.length && want.query === page.request.query && want.scope === page.request.scope
    );
  }

  ask(changes) {
    this.want = { ...this.want, ...changes };
    // One request at a time, so that fast typing builds no queue; but never wait for a lost one.
    if (this.#answered === this.#asked || this.slow) this.#send();
    this.onChange();
  }

  #send() {
    this.#sent = this.want;
    this.model.send({ request: this.want, ticket: [this.id, ++this.#asked] });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.slow = true;
      if (this.#sent !== this.want) this.#send();
      this.onChange();
    }, PATIENCE_MS);
  }

  #adopt(page) {
    this.page = page;
    this.want = this.#sent = page.request;
  }

  #receive = () => {
    const page = this.model.get("_page");
    const [asker, serial] = page.ticket ?? [];
    if (asker !== this.id) {
      if (this.#answered < this.#asked) return;
      this.#adopt(page);
    } else if (serial > this.#answered) {
      this.#answered = serial;
      this.page = page;
      if (serial === this.#asked) {
        clearTimeout(this.#timer);
        this.slow = false;
        if (this.#sent === this.want) this.#adopt(page);
        else this.#send();
      }
    }
    this.onChange();
  };
}
