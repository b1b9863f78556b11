// The service's limits, units and wording, which `page` in app/service/pages.py writes into every page.

export const SERVICE = JSON.parse(document.body.dataset.service);
