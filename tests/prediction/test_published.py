"""Figures from the literature, and from other software."""

import pytest

import gibbs_symbolic as gs

# Contardi, Dolera and Favaro, "Gaussian credible intervals in Bayesian nonparametric estimation of the unseen".
# For (n, k, alpha, theta) of five gene libraries: m/n, the 95% interval from 2,000 draws, and a limit of the mean.
# fmt: off
LIBRARIES = {
    (2586, 1825, "0.612", "741"): [
        (1, 1223, 1339, 1281), (2, 2264, 2446, 2354), (3, 3184, 3424, 3305),
        (4, 4031, 4318, 4173), (5, 4815, 5146, 4980), (10, 8171, 8705, 8432),
        (50, 25137, 26706, 25926), (100, 39690, 42082, 40888), (500, 110620, 117142, 113848),
    ],
    (715, 460, "0.77", "46"): [
        (1, 312, 379, 346), (2, 596, 706, 654), (3, 866, 1014, 939),
        (4, 1119, 1301, 1208), (5, 1357, 1578, 1465), (10, 2442, 2825, 2634),
        (50, 9010, 10370, 9718), (100, 15664, 17928, 16797), (500, 54962, 62878, 58889),
    ],
    (363, 248, "0.7", "57"): [
        (1, 157, 202, 180), (2, 299, 371, 336), (3, 429, 525, 477),
        (4, 546, 671, 608), (5, 660, 803, 732), (10, 1158, 1392, 1280),
        (50, 3951, 4707, 4344), (100, 6581, 7809, 7203), (500, 20826, 24856, 22759),
    ],
    (959, 473, "0.67", "46.3"): [
        (1, 272, 343, 307), (2, 514, 621, 566), (3, 730, 873, 798),
        (4, 921, 1099, 1012), (5, 1108, 1319, 1212), (10, 1920, 2253, 2084),
        (50, 6260, 7299, 6781), (100, 10209, 11923, 11030), (500, 30777, 35851, 33286),
    ],
    (969, 631, "0.66", "155.5"): [
        (1, 402, 476, 439), (2, 753, 871, 812), (3, 1065, 1219, 1146),
        (4, 1365, 1550, 1454), (5, 1635, 1855, 1741), (10, 2809, 3175, 2994),
        (50, 9145, 10213, 9679), (100, 14809, 16530, 15671), (500, 44226, 49260, 46683),
    ],
}
# fmt: on
# The 2.5% point of 2,000 normal draws has a standard error of 0.06 deviations. This is 3.5 of those.
NOISE = 0.21


@pytest.mark.parametrize("library", LIBRARIES, ids=str)
def test_the_published_intervals_are_within_their_sampling_noise(library):
    n, k, alpha, theta = library
    for multiple, lower, upper, mean in LIBRARIES[library]:
        law = gs.PitmanYor(alpha, theta).given(n=n, k=k).new_species(multiple * n)
        deviation = float(law.variance(digits=6)) ** 0.5
        assert law.interval("0.95") == pytest.approx((lower, upper), abs=NOISE * deviation + 1)
        assert float(law.mean(digits=10)) == pytest.approx(mean, rel=0.001, abs=1)


def test_the_tomato_library_without_noise():
    law = gs.PitmanYor(0.612, 741).given(n=2586, k=1825).new_species(2586)
    assert (str(law.mean(digits=8)), law.interval(0.95)) == ("1280.6765", (1222, 1340))


@pytest.mark.parametrize(
    "model, value",
    [
        (gs.PitmanYor(0.8, 1.2), 2.562372640654159e-5),
        (gs.Dirichlet(1.2), 0.09844487393917364),
        (gs.NormalizedGeneralizedGamma(0.8, 1.2), 8.984618037609138e-11),
    ],
    ids=str,
)
def test_gibbstypepriors_jl(model, value):
    assert float(model.species(500).pmf(10, digits=17)) == pytest.approx(value, rel=1e-14, abs=0)


@pytest.mark.parametrize("alpha, beta", [(0.25, 48.4185), (0.7353, 1)])
def test_de_blasi_et_al_2015(alpha, beta):
    assert float(gs.NormalizedGeneralizedGamma(alpha, beta).species(50).mean(digits=8)) == pytest.approx(25, abs=0.005)


def test_bnpvegan_on_its_lepidoptera():
    model = gs.Dirichlet.fit(n=12548, k=240)
    assert float(model.theta) == pytest.approx(41.99451, abs=0.001)
    more = model.given(n=12548, k=240).new_species(1000).mean(digits=10)
    assert float(240 + more) == pytest.approx(243.2098, abs=1e-4)
