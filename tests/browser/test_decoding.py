from rhythmlab.audio import Sound
from tests.audio.mp3s import variants

LOUDEST = """async (bytes) => {
  const decoder = new OfflineAudioContext(1, 1, 48000);
  const file = Uint8Array.from(bytes, (letter) => letter.charCodeAt(0));
  const sound = await decoder.decodeAudioData(file.buffer);
  const start = sound.getChannelData(0).slice(0, 72000);
  return start.reduce((best, sample, i) => (sample > start[best] ? i : best), 0) / 48000;
}"""


def test_the_browser_hears_every_mp3_when_python_does(browser):
    page = browser.new_page()
    for name, (data, _) in variants().items():
        sound = Sound.from_bytes(name, data)
        wave, rate = sound.samples()
        in_python = wave.reshape(len(wave), -1)[: 2 * rate, 0].argmax() / rate
        assert abs(page.evaluate(LOUDEST, sound.data.decode("latin-1")) - in_python) < 2e-4, name
    page.close()
