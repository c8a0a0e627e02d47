// Loop time, read from the audio clock: the time of the sound that is leaving the speakers.

const SAMPLES = 31; // Half a second of refreshes: steady, yet quick to follow an audio glitch.

/** @param {number[]} values @param {number} share From 0 (the least) to 1 (the greatest). */
export function quantile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.round((values.length - 1) * share)];
}

/** How finely this browser tells the time, in milliseconds. Privacy settings can make it 100. */
function measureStep() {
  const first = performance.now();
  let [later, step] = [first, Infinity];
  for (let i = 0; i < 3 && later - first < 50; i++) {
    const before = later;
    while (later === before) later = performance.now();
    step = Math.min(step, later - before);
  }
  return Number(step.toFixed(2));
}

/** One reading of audio time less page time, and which quantile of such readings to believe.
 * @param {AudioContext} context */
function compareClocks(context) {
  const now = performance.now() / 1000;
  // Asking Firefox for its stamp or its latency can freeze the page for good. Its stamp takes the
  // latency off both clocks, so it would tell no more than this.
  if (navigator.userAgent.includes("Firefox/")) {
    return { reading: context.currentTime - now, share: 0.5 };
  }
  const latency = (context.outputLatency || 0) + (context.baseLatency || 0);
  const rough = context.currentTime - latency - now;
  const stamp = context.getOutputTimestamp?.() ?? {};
  const exact = (stamp.contextTime ?? NaN) - (stamp.performanceTime ?? NaN) / 1000;
  // Older Safari reports a stamp that hardly moves, and WebKitGTK one that lies in the future.
  const isMoving = Number(stamp.contextTime) > context.currentTime / 2;
  const isPast = Number(stamp.performanceTime) / 1000 < now + 0.03;
  if (isMoving && isPast && Math.abs(exact - rough) < 0.5) return { reading: exact, share: 0.5 };
  // `currentTime` moves in steps, so only the highest rough readings are up to date.
  return { reading: rough, share: 0.9 };
}

export class Clock {
  /** @type {AudioContext | null} */
  context = null;
  /** Whether the audio clock drives this one. If it never starts, the page's own clock does. */
  isAudible = false;
  /** @type {number[]} Recent readings of audio time less page time, in seconds. */
  #readings = [];
  #offset = 0;
  /** How finely keys can be stamped, in milliseconds. */
  step = 0;
  /** The audio time at which loop time was 0. */
  #origin = 0;

  /** Call this from a click or a key press: browsers allow sound only after one. */
  wake() {
    if (!this.context) {
      this.step = measureStep();
      // Without this, an iPhone in silent mode plays nothing.
      const { audioSession } = /** @type {any} */ (navigator);
      if (audioSession) audioSession.type = "playback";
      this.context = new AudioContext({ latencyHint: "interactive" });
      this.context.onstatechange = () => (this.#readings = []);
    }
    if (this.context.state !== "running") this.context.resume().catch(() => {});
  }

  /** Let the sound hardware rest. */
  rest() {
    this.context?.suspend().catch(() => {});
  }

  close() {
    this.context?.close().catch(() => {});
    this.context = null;
  }

  get isRunning() {
    return this.context?.state === "running";
  }

  get isSteady() {
    return this.#readings.length >= 7;
  }

  /** Forget old readings: the two clocks drift apart while nobody compares them. */
  forget() {
    this.#readings = [];
  }

  /** Compare the two clocks once. Call it at each refresh. */
  read() {
    const { context } = this;
    if (!context || !this.isRunning || context.currentTime === 0) return;
    const { reading, share } = compareClocks(context);
    this.#readings.push(reading);
    if (this.#readings.length > SAMPLES) this.#readings.shift();
    if (this.isAudible) this.#offset = quantile(this.#readings, share);
  }

  /** Set the clock to read `time` at the page's `moment`, in milliseconds.
   * @param {number} time @param {number} moment */
  set(time, moment) {
    this.isAudible = this.isSteady;
    this.#offset = 0;
    this.read();
    this.#origin = moment / 1000 + this.#offset - time;
  }

  /** The loop time at a `performance.now()` or an `event.timeStamp`. @param {number} moment */
  at(moment) {
    return moment / 1000 + this.#offset - this.#origin;
  }

  /** The audio time at which to start a sound, for it to be heard at `time`. @param {number} time */
  toAudio(time) {
    return time + this.#origin;
  }
}
