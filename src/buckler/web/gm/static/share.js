// Of this computer's addresses, the one that is picked for one QR code is used for all.

function showAddress() {
  for (const picker of document.querySelectorAll("[data-addresses]")) {
    const picked = [...picker.options].find(({ text }) => text === kept.address);
    picker.selectedIndex = picked?.index ?? 0;
    for (const part of picker.closest("[data-share]").querySelectorAll("[data-address]")) {
      part.hidden = part.dataset.address !== picker.value;
    }
  }
}

addEventListener("opened", showAddress);
addEventListener("input", ({ target }) => {
  if (!target.matches("[data-addresses]")) return;
  kept.address = target.selectedOptions[0].text;
  showAddress();
});
