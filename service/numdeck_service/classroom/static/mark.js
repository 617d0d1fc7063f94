// Refuses a file that is too large before it is sent, so that the rest of the form is not lost.

for (const field of document.querySelectorAll("[data-largest]")) {
  field.addEventListener("change", () => {
    const isTooLarge = field.files[0]?.size > Number(field.dataset.largest);
    field.setCustomValidity(isTooLarge ? field.dataset.tooLarge : "");
    field.reportValidity();
  });
}
