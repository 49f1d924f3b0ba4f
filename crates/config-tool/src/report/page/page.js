// The filter of the table. Everything else works without script.
(() => {
  /** @param {string} id */
  const input = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  const controls = document.getElementById("controls");
  if (!controls) return;
  const [filter, lost, defaults, count] = ["filter", "lost", "defaults", "count"].map(input);

  /** @param {Element | null} element */
  const text = (element) => (element?.textContent ?? "").toLowerCase();
  const rows = Array.from(document.querySelectorAll("tbody tr"), (row) => ({
    row,
    key: text(row.querySelector("code")),
    values: Array.from(row.querySelectorAll("details"), (value) => ({
      value,
      words: text(value.querySelector("summary")),
    })),
  }));

  const apply = () => {
    const wanted = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const { row, key, values } of rows) {
      const fits = values.map(
        ({ value, words }) =>
          wanted.every((word) => key.includes(word) || words.includes(word)) &&
          (!lost.checked || value.hasAttribute("data-lost")),
      );
      // A value stays beside those that it beat, but a long list is narrowed to what was asked for.
      values.forEach(({ value }, at) => {
        value.hidden = !fits[at] && value.matches(".merged, .duplicate");
      });
      const isWanted = defaults.checked || wanted.length > 0 || !row.classList.contains("default");
      const isShown = isWanted && fits.includes(true);
      row.toggleAttribute("hidden", !isShown);
      shown += Number(isShown);
    }
    count.value = `${shown} of ${rows.length} keys`;
  };

  controls.hidden = false;
  controls.addEventListener("input", apply);
  controls.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && document.activeElement !== filter) {
      event.preventDefault();
      filter.focus();
    }
  });
  apply();
})();
