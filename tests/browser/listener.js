// Listens to the music as it leaves the audio graph, and notes the page time of each click in it.
(() => {
  const ear = `registerProcessor("ear", class extends AudioWorkletProcessor {
    last = -1;
    process([[samples]]) {
      const loud = samples?.findIndex((sample) => Math.abs(sample) > 0.25) ?? -1;
      if (loud >= 0 && currentTime > this.last + 0.2) {
        this.port.postMessage((this.last = currentTime + loud / sampleRate));
      }
      return true;
    }
  })`;
  const ears = new WeakMap();
  window.clicks = [];

  const Watched = AudioContext;
  window.AudioContext = class extends Watched {
    constructor(options) {
      super(options);
      this.audioWorklet
        .addModule(URL.createObjectURL(new Blob([ear], { type: "text/javascript" })))
        .then(() => {
          const node = new AudioWorkletNode(this, "ear");
          node.port.onmessage = ({ data }) => {
            const stamp = this.getOutputTimestamp();
            clicks.push(stamp.performanceTime + (data - stamp.contextTime) * 1000);
          };
          node.connect(this.destination);
          ears.set(this, node);
        });
    }
  };

  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...args) {
    if (this.buffer.duration > 2) this.connect(ears.get(this.context));
    return start.apply(this, args);
  };
})();
