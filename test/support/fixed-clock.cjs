// Preloaded into Auwai's processes. The time is later than that of any file, as it is in real use.
const NOW = Date.parse("2100-01-02T03:04:05Z");

globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [NOW]));
  }

  static now() {
    return NOW;
  }
};
