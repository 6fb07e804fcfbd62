// The libraries in static/vendor are classic scripts, which define these.
declare const Idiomorph: typeof import("idiomorph").Idiomorph;
declare const idb: typeof import("idb");
