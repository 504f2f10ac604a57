"""Which parameters matter."""

from report_files import case_row, results, row


def test_parameters_are_ordered_by_what_their_worst_value_costs(report):
    # A is worth a tenth, and B a factor of two once A suits it.
    times = {(8, 1): 10, (16, 1): 11, (8, 2): 80, (16, 2): 20}
    rows = [
        case_row("gemm/tiled", time, {"m": 64}, tuning={"A": a, "<B>": b, "fixed": 1})
        for (a, b), time in times.items()
    ]
    page = report(results(*rows)).page
    assert "The fastest of 4 rows took 10.0 ms" in page.text
    assert (
        "<B> up to 2.00× the time 1 10.0 ms · 2 rows 2 20.0 ms · 2 rows "
        "A up to 1.10× the time 8 10.0 ms · 2 rows 16 11.0 ms · 2 rows Figures"
    ) in page.text


def test_the_settings_of_tuned_count_as_parameters(report):
    times = {"auto": 10, "scan.group=64": 30, "scan.group=64+scan.item_bytes=32": 15}
    rows = [
        row(f"scan/tuned/int32/n:8/tuning:{settings}", time, tuning={"tuning": settings})
        for settings, time in times.items()
    ]
    text = report(results(*rows)).page.text
    assert "scan.group up to 1.50× the time default 10.0 ms · 1 row 64 15.0 ms · 2 rows" in text
    assert "tuning up to" not in text


def test_a_single_parameter_has_only_its_plot(report):
    rows = [row(f"sum/kernel/int32/n:8/wg:{wg}", wg, tuning={"wg": wg}) for wg in (32, 64)]
    assert "Which parameters matter" not in report(results(*rows)).page.text
