// Watches a page from outside the widget: the sounds started, the audio contexts, the refreshes.
(() => {
  const probe = (window.probe = { sounds: [], contexts: [], refreshRequests: 0 });

  const { start, stop } = AudioBufferSourceNode.prototype;
  const entries = new WeakMap();
  AudioBufferSourceNode.prototype.start = function (when = 0, offset = 0) {
    const entry = {
      moment: performance.now(),
      when: Math.max(when, this.context.currentTime),
      wait: Math.max(when - this.context.currentTime, 0),
      isCued: when > 0,
      offset,
      rate: this.playbackRate.value,
      duration: this.buffer.duration,
      context: probe.contexts.indexOf(this.context),
      stopped: false,
    };
    entries.set(this, entry);
    this.addEventListener("ended", () => (entry.stopped = true));
    probe.sounds.push(entry);
    return start.call(this, when, offset);
  };
  AudioBufferSourceNode.prototype.stop = function (when) {
    if (entries.has(this)) entries.get(this).stopped = true;
    return stop.call(this, when);
  };

  const Stock = AudioContext;
  const { getOutputTimestamp } = Stock.prototype;
  window.AudioContext = class extends Stock {
    constructor(options) {
      super(options);
      probe.contexts.push(this);
    }
  };

  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => {
    probe.refreshRequests += 1;
    return request(callback);
  };

  /** The music that is playing or cued: the latest long sound, set for a time, and not stopped. */
  probe.songs = () =>
    probe.sounds.filter((one) => one.duration > 1.2 && one.isCued && !one.stopped);
  probe.music = () => probe.songs().at(-1);

  /** The page time, in ms, at which a moment of the music leaves the speakers. */
  probe.momentOf = (songTime) => {
    const music = probe.music();
    const context = probe.contexts[music.context];
    // WebKitGTK's own stamp is wrong, and Firefox's can freeze the page.
    const stamp = /Chrome/.test(navigator.userAgent)
      ? getOutputTimestamp.call(context)
      : {
          contextTime: context.currentTime - context.baseLatency,
          performanceTime: performance.now(),
        };
    const audioTime = music.when + (songTime - music.offset) / music.rate;
    return stamp.performanceTime + (audioTime - stamp.contextTime) * 1000;
  };
})();
