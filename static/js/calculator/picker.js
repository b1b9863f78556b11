// A dialog on a preview of the whole image.

import { $ } from "../dom.js";

/** The preview's size in pixel widths, which is what lengths are counted in. */
export const extentOf = (preview) => ({
  width: preview.image_width_px,
  height: Math.round(preview.image_height_px * preview.row_scale),
});

/** Show `dialog`, then call `prepare`. Resolves to the value of the button that ended it. */
export async function ask(dialog, preview, prepare) {
  const picture = $("img", dialog);
  picture.src = preview.picture;
  await picture.decode();
  dialog.returnValue = "";
  dialog.showModal();
  prepare();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue;
}
