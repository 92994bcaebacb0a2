// What a page shows is kept in its address, so that a link leads to the same view.
import { withQuery } from "./api.js";

/** A default that is null or a number makes its parameter a whole number. `choices` lists what others may be. */
export function viewFromAddress(defaults, choices = {}) {
  const given = new URLSearchParams(location.search);
  const view = { ...defaults };
  for (const [name, value] of given) {
    if (!Object.hasOwn(defaults, name) || choices[name]?.includes(value) === false) continue;
    if (typeof defaults[name] === "string") view[name] = value;
    else if (/^\d{1,12}$/.test(value)) view[name] = Number(value);
  }
  const change = (changes) => {
    const unusual = Object.entries(Object.assign(view, changes)).filter(([name, value]) => value !== defaults[name]);
    history.replaceState(null, "", withQuery(location.pathname, Object.fromEntries(unusual)));
  };
  return [view, change];
}
