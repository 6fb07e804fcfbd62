// Faults for the worker that runs Python. Each is switched on by its name, and a new worker has none of them.

const channel = new BroadcastChannel("faults");

const FAULTS = {
  "storage stalls"() {
    Object.defineProperty(IDBTransaction.prototype, "oncomplete", { set() {} });
  },
  "reader hangs"() {
    self.createImageBitmap = () => new Promise(() => channel.postMessage("hanging"));
  },
  "memory runs out"() {
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError("Out of memory");
    };
  },
};

channel.onmessage = ({ data }) => {
  FAULTS[data]();
  channel.postMessage("on");
};
