"use strict";
const form = document.querySelector("form");
const search = form.querySelector("[type=search]");
let sections;

// Read once, at the first filter, so that opening the page costs nothing.
function index() {
  return [...document.querySelectorAll("section")].map((section) => {
    const path = section.firstElementChild.textContent;
    const batches = [...section.querySelectorAll(".batch")].map((batch) => ({
      batch,
      rows: [...batch.children].map((row) => ({
        row,
        proofs: ["all", ...row.dataset.proof.split(" ")],
        text: `${path} ${row.textContent}`.toLowerCase(),
      })),
    }));
    return { section, batches };
  });
}

function filter() {
  sections ??= index();
  const proof = form.querySelector(":checked").value;
  const query = search.value.trim();
  const words = query.toLowerCase().split(/\s+/);
  let shown = 0;
  let total = 0;
  for (const { section, batches } of sections) {
    const before = shown;
    for (const { batch, rows } of batches) {
      let kept = 0;
      for (const { row, proofs, text } of rows) {
        const keep = proofs.includes(proof) && words.every((word) => text.includes(word));
        if (row.hidden === keep) row.hidden = !keep;
        kept += keep;
      }
      batch.hidden = kept === 0;
      batch.style.setProperty("--rows", kept);
      shown += kept;
      total += rows.length;
    }
    section.hidden = shown === before;
  }
  // This line is printed too, so that a filtered copy cannot pass for the whole.
  const filters = [proof !== "all" && proof, query && `“${query}”`].filter(Boolean);
  form.querySelector("output").value = filters.length
    ? `Showing ${shown} of ${total}: ${filters.join(", ")}`
    : "";
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// A browser may bring back the form's state with the page.
addEventListener("pageshow", () => {
  if (search.value || form.querySelector(":checked").value !== "all") filter();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
