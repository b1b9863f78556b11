// The operator's results page: leaving a participant out, and putting them back.

import { request } from "../api.js";
import { $ } from "../dom.js";

for (const button of document.querySelectorAll("[data-participant]")) {
  button.disabled = false;
  button.addEventListener("click", async () => {
    const { participant, leftOut } = button.dataset;
    const path = `operator/studies/${$("#observers").dataset.study}/participants/${participant}`;
    const body = JSON.stringify({ left_out: leftOut === "true" });
    try {
      await request(path, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
      location.reload();
    } catch (error) {
      $("#observers [role=alert]").textContent = error.message;
    }
  });
}
