from tests.ui.random_walk import Walk


def test_a_short_random_walk(show, tmp_path):
    """pytest-qt fails it on an exception or a Qt warning, and `show` on a leaked thread."""
    walk = Walk(show, tmp_path, seed=0)
    walk.go(300)
    assert walk.counts["replayed"] >= 5
