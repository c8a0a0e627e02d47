"""Our values against published ones and other libraries', on real people's taps."""

import ast
import json

import numpy as np
import pandas as pd
import pytest

from rhythmlab.analysis.stats.circular import circular_statistics, phases
from rhythmlab.analysis.stats.level import bias_and_spread, median_interval
from rhythmlab.analysis.stats.serial import autocorrelation, wing_kristofferson


@pytest.fixture(scope="module")
def expected(corpus):
    return json.loads((corpus / "taps" / "expected.json").read_text())


def test_metronome_trials_agree_with_scipy_statsmodels_and_pingouin(corpus, expected):
    table = pd.read_csv(corpus / "taps" / "baath_madison_2012.csv")
    for trial in expected["baath_madison_2012.csv"]["trials_all_taps"]:
        rows = table[(table.subject == trial["subject"]) & (table.trial == trial["trial"])]
        error = rows.asynch.to_numpy(float)
        onsets = np.arange(len(error)) * trial["isi"]
        circle = circular_statistics(phases(onsets, onsets + error), trial["isi"])
        ours = {
            "mean_ms": bias_and_spread(error).bias_ms.value,
            "sd_ms": bias_and_spread(error).spread_ms.value,
            "median_ms": median_interval(error).value,
            "lag1": autocorrelation(error)[0].value,
            "circ_mean_ms": circle.direction_ms.value,
            "R": circle.length,
            "rayleigh_z": circle.rayleigh_z,
            "rayleigh_p": circle.rayleigh_p,
        }
        assert ours == pytest.approx({name: trial[name] for name in ours}, rel=1e-6, abs=0)


def test_continuation_trials_agree_with_statsmodels(corpus, expected):
    known = expected["pazdera_trainor_2025_ITM_*.csv"]
    fits = {}
    for path in (corpus / "taps").glob("pazdera_trainor_*.csv"):
        for row in pd.read_csv(path).query("event == 'trial'").to_dict("records"):
            alone = np.array(ast.literal_eval(row["tap_types"])) == "C"
            taps = np.array(ast.literal_eval(row["tap_times"]))[alone]
            fits[row["subject"], row[".thisTrialN"]] = wing_kristofferson(np.diff(taps))
    misfits = known["trials_lag1_above_0"] + known["trials_lag1_below_minus_half"]
    assert sum(not fit.fits for fit in fits.values()) == misfits
    for trial in known["trials"]:
        fit = fits[trial["subject"], trial["trial"]]
        assert fit.clock_variance.value == pytest.approx(trial["wk_clock_var"])
        assert fit.motor_variance.value == pytest.approx(trial["wk_motor_var"])
        assert (fit.clock_sd_ms is not None) == trial["wk_valid"]


def test_the_bands_asynchronies_are_the_published_ones(corpus, expected):
    band = pd.read_csv(corpus / "taps" / "iemp_palo_santo.csv")
    known = expected["iemp_palo_santo.csv"]["guitar_minus_tres"]
    fit = bias_and_spread((band.Guitar - band.Tres).dropna() * 1000)
    assert fit.bias_ms.value == pytest.approx(known["mean_ms"], abs=1e-4)
    assert fit.spread_ms.value == pytest.approx(known["sd_ms"], abs=1e-4)
