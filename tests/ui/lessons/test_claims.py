"""Runs every scene in the window. Each check yields what it finds, in the words that both languages must use."""

import itertools
import math
import re

import numpy as np
import pytest

import bm_gui as bm
from bm_gui.core.comparison import standings
from bm_gui.files.lessons import built_in
from bm_gui.ui.compare.model import CompareModel
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.lessons.model import Lessons

LESSONS = built_in()
NUMBER = re.compile(r"\d+(?:[.,]\d+)*%?")


def said(value, decimals=None):
    text = f"{round(value, 6) + 0.0:,g}" if decimals is None else f"{value:.{decimals}f}"
    return text.replace("-", "−")


def bits(state):
    return "".join(map(str, state))


def energy(app, state):
    return app.session.problem.network.energy([int(bit) for bit in state])


def flips(state):
    return [state[:i] + "10"[int(state[i])] + state[i + 1 :] for i in range(len(state))]


def sigmoid(net_input, temperature):
    return 1 / (1 + math.exp(-net_input / temperature))


def shares(app, steps=400_000):
    tally = app.seek(steps).tally
    return tally / tally.sum()


def energies(app):
    run = bm.Simulation(app.session.problem)
    return [run.energy] + [(run.advance(1), run.energy)[1] for _ in range(app.frame.step)]


def share_reaching(app, lowest):
    return np.mean(bm.anneal(app.session.problem, runs=4000).final_energies < lowest + 1e-9)


def compared(app, name):
    rows = standings(app.session.part(CompareModel).rows)
    assert app["compare_subject"].currentData() == name
    assert app["compare_subject"].isVisible()
    return {getattr(row.row.course.settings, name): row for row in rows}


def learned(app):
    learning = app.session.part(Learning)
    app.until(lambda: not learning.running)
    return list(learning.record.curve)


def network_links(app):
    weights = app.session.problem.network.weights.toarray()
    assert (weights == weights.T).all() and not weights.diagonal().any()
    (negative,) = set(weights[weights < 0])
    yield from (said(negative), f"= {bm.Network.untrained(visible=10).link_count}")


def network_roles(app):
    roles, free = list(app.session.problem.network.roles), len(app.frame.course.free)
    yield from (said(roles.count("visible")), said(roles.count("hidden")), said(free), said(2**free))
    assert not any(app.seek(step).state[0] for step in (0, 50, 200, 400))


def network_energy(app):
    assert app.frame.energy == pytest.approx(bm.exact(app.session.problem, 1).ground_energy)
    yield from (bits(app.frame.state), f"$E$ = {said(app.frame.energy)}")
    app.session.flip(0)
    yield said(app.settle().energy)
    assert max(map(bits, itertools.product((0, 1), repeat=3)), key=lambda state: energy(app, state)) == "110"
    yield f"= {said(energy(app, '110'))}"


def neuron_sigmoid(app):
    updates = [app.trigger("step").last_update for _ in range(10)]
    assert {update.after for update in updates} == {0, 1}
    ((net_input, temperature, p),) = {(each.net_input, each.temperature, each.probability) for each in updates}
    yield from (f"$I$ = {said(net_input)}", f"$T$ = {said(temperature)}", f"$p$ = {said(p, 3)}")


def neuron_hot(app):
    yield from (f"$T$ = {said(app.frame.temperature)}", f"$p$ = {said(shares(app)[1], 2)}")
    app.type("t0", "0.5")
    yield said(shares(app, 2_000_000)[1], 2)


def neuron_cooling(app):
    yield said(app.frame.last_update.probability, 2)
    assert app.run_to_end().last_update.probability > 0.999
    yield said(round(1 / (1 - sigmoid(app.frame.last_update.net_input, 0.1)), -2))


def one_update(app, neuron):
    step = app.frame.step
    yield bits(app.frame.state)
    assert app.trigger("step", 4).step == step
    update = app.trigger("step").last_update
    assert (app.frame.step, update.neuron, update.after) == (step + 1, neuron, 0)
    yield from (f"= {said(update.net_input)}", f"$p$ = {said(update.probability, 2)}", f"$ξ$ = {said(update.draw, 2)}")


def update_sum(app):
    yield from one_update(app, 0)
    yield said(app.frame.energy)


def update_uphill(app):
    before = app.frame.energy
    yield from one_update(app, 2)
    yield f"$E$ = {said(before)} + {said(app.frame.energy - before)} = {said(app.frame.energy)}"


def update_procedure(app):
    yield from (bits(app.frame.state), bits(app.run_to_end().state), said(app.frame.step))


def stuck_downhill(app):
    end, lowest = app.run_to_end(), bm.exact(app.session.problem, 1).ground_energy
    assert (np.diff(energies(app)) <= 0).all()
    assert all(energy(app, state) > end.energy for state in flips(bits(end.state)))
    assert share_reaching(app, lowest) == pytest.approx(0.13, abs=0.015)
    yield from (said(end.energy), said(lowest), "13%")


def stuck_trap(app):
    end = app.run_to_end()
    assert bits(end.state) == "100" and len(set(energies(app))) == 1
    assert energy(app, "010") == pytest.approx(bm.exact(app.session.problem, 1).ground_energy)
    lowest_pass = min(flips("100"), key=lambda state: energy(app, state))
    assert "010" in flips(lowest_pass)
    yield from (said(end.energy), said(energy(app, "010")), lowest_pass, said(energy(app, lowest_pass) - end.energy))


def stuck_escape(app):
    yield from (bits(app.frame.state), f"$T$ = {said(app.frame.temperature)}", bits(app.run_to_end().state))
    assert (np.diff(energies(app)) > 0).any()
    assert share_reaching(app, app.frame.energy) == pytest.approx(0.9, abs=0.02)
    yield from (said(app.frame.energy), "90%")


def equilibrium_gibbs(app):
    found = shares(app, 2_000_000)
    assert found == pytest.approx(bm.exact("three-neurons", app.frame.temperature).probabilities, abs=0.004)
    yield from (f"$T$ = {said(app.frame.temperature)}", said(found[0b011], 2))


def equilibrium_metropolis(app):
    assert app.frame.course.settings.rule == "metropolis"
    yield from equilibrium_gibbs(app)
    accepted = math.exp(-0.6 / app.frame.temperature)
    yield from (f"{accepted:.0%}", f"{1 - accepted:.0%}")


def equilibrium_half(app):
    yield said(shares(app, 2_000_000)[0b011], 2)
    yield said(bm.exact("three-neurons", app.frame.temperature).probabilities[0b011], 2)


def equilibrium_fixed(app):
    yield from (bits(app.frame.state), bits(app.seek(1000).state))
    app.type("t0", "100")
    assert shares(app, 5000)[0b011] == 1


def annealing_start(app):
    rows = compared(app, "t0")
    assert f"{rows[8].chance.value:.0%}" == f"{rows[2].chance.value:.0%}"
    yield from (f"{rows[t0].chance.value:.0%}" for t0 in (0.5, 2))
    yield from (said(rows[2].cost), said(rows[8].cost), said(len(rows[2].runs)))


def annealing_geometric(app):
    rows = compared(app, "rate")
    assert rows[0.99].chance.value > 0.995 and round(rows[0.99].cost / rows[0.9].cost) == 10
    yield from (f"{rows[0.5].chance.value:.0%}", f"{rows[0.9].chance.value:.0%}", said(rows[0.99].cost))


def annealing_logarithmic(app):
    t0 = app.frame.temperature
    assert app.seek(1).temperature == t0
    yield from (said(t0), said(app.run_to_end().temperature, 2), said(app.frame.step), said(1 / math.log(2), 2))
    yield said(math.ceil(math.log(0.01, 0.95)))
    yield f"{said(math.exp(100) / 1e43, 1)} × 10^{{43}}"


def annealing_stop(app):
    end = app.run_to_end()
    assert end.stop_reason == "frozen" and end.temperature > 0.8
    yield said(end.energy)
    app.click("more_settings")
    app.type("frozen_after", "5")
    yield said(app.run_to_end().energy)


def problem_cut(app):
    network, end = app.session.problem.network, app.run_to_end()
    first, second, weights = network.links
    assert set(weights) == {-2} and (network.thresholds == -np.bincount([*first, *second])).all()
    assert network.energy(1 - end.state) == end.energy == bm.exact(network, 1).ground_energy
    yield from (said((end.state[first] != end.state[second]).sum()), said(network.link_count))


def problem_queens(app):
    problem, end = app.session.problem, app.run_to_end()
    assert problem.objective(end.state) == 8
    yield from (f"$A$ = {said(problem.recipe.penalty)}", f"$E$ = {said(end.energy)}", said(problem.network.size))


def problem_penalty(app):
    end = app.run_to_end()
    yield f"$A$ = {said(app.session.problem.recipe.penalty)}"
    yield from (said(end.best_state.sum()), f"$E$ = {said(end.best_energy)}")


def problem_salesman(app):
    problem, end = app.session.problem, app.run_to_end()
    tours = [(0, *rest) for rest in itertools.permutations(range(1, 8)) if rest[0] < rest[-1]]
    assert problem.objective(end.state) == min(problem.objective(problem.state_of(tour)) for tour in tours)
    yield from (said(problem.objective(end.state)), said(len(tours)), said(problem.network.size))


def learning_rule(app):
    curve = learned(app)
    assert curve[-1] < 0.01
    yield said(curve[0], 2)


def learning_hidden(app):
    curve = learned(app)
    assert curve == pytest.approx([math.log(2)] * len(curve))
    yield said(curve[-1], 2)


def learning_working(app):
    assert bits(app.run_to_end().state[:3]) == "101"
    app.session.clamp(1, 1)
    app.settle()
    assert bits(app.run_to_end().state[:3]) == "110"
    yield "Y"


def words(page):
    return "\n".join([page.body, page.to_try, page.question, page.answer])


@pytest.mark.parametrize("index", range(8), ids=[lesson.folder.name for lesson in LESSONS])
def test_what_each_page_claims_happens(show, index, monkeypatch):
    monkeypatch.setattr("bm_gui.ui.learn.model.WATCHING_SECONDS", 0.3)
    app, lesson = show(), LESSONS[index]
    app.trigger("show_lesson")
    for number, pages in enumerate(zip(lesson.text("en").pages, lesson.text("zh_CN").pages, strict=True)):
        app.session.part(Lessons).go_to(index, number)
        app.click("lesson_scene_button")
        assert app.session.notice is None and app["lesson_body"].isVisible()
        check = globals()[f"{lesson.folder.name.partition('-')[2]}_{pages[0].scene}"]
        for finding, page in itertools.product(list(check(app)), pages):
            assert re.search(rf"(?<![\d.−]){re.escape(finding)}(?!\.?\d)", words(page)), (finding, page.title)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.folder.name)
def test_both_languages_have_whole_pages_with_the_same_scenes_and_numbers(lesson):
    english, chinese = lesson.texts["en"].pages, lesson.texts["zh_cn"].pages
    assert 2 <= len(english) <= 4
    assert [page.scene for page in english] == [page.scene for page in chinese] == list(lesson.scenes)
    for pages in zip(english, chinese, strict=True):
        assert all("$$" in page.body and page.to_try and page.question and page.answer for page in pages)
        # Chinese says "takes 1" and "takes 0" for on and off.
        first, second = (set(NUMBER.findall(words(page))) - {"0", "1"} for page in pages)
        assert first == second, pages[0].title
