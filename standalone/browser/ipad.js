// An iPad calls itself a Mac. Pyodide tells them apart by `maxTouchPoints`, to avoid wasm-GC, which has crashed tabs
// on iOS. A worker has no such property, so the page sends its own in the worker's name.

if (!("maxTouchPoints" in navigator)) Object.defineProperty(navigator, "maxTouchPoints", { value: Number(self.name) });
