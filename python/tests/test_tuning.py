import logging

import pytest
from conftest import KERNELS, N, ramp

import hone

SHAPE = hone.threads(N)


@pytest.fixture
def arguments(monkeypatch):
    monkeypatch.setenv("STANDIN_RULES", "scale: block=128 -> time*0.5")
    return hone.Buffer(ramp()), hone.Buffer(ramp()), 2.0, N


def scale_in(service, **options):
    return hone.Program.from_file(KERNELS / "scale.cu", service=service).kernel("scale", **options)


def test_winner_is_launched_logged_and_cached(service_with, arguments, launches, caplog):
    caplog.set_level(logging.INFO, "hone")
    scale = scale_in(service_with())
    scale.launch(SHAPE, *arguments)
    report = scale.tune(SHAPE, *arguments)
    assert [launch["block"] for launch in launches()] == ["128x1x1"]
    assert (report.outcome, report.winner.block) == ("tuned", (128, 1, 1))
    assert report.speedup() == pytest.approx(2)
    assert caplog.messages == [repr(report)]

    later = service_with(mode="require")
    assert scale_in(later).tune(SHAPE, *arguments).from_cache()
    (entry,) = later.cache_entries()
    assert entry.report.pin() == report.pin()
    with pytest.raises(hone.MissError):
        scale_in(later).launch(hone.threads(8), *arguments)


def test_export_moves_a_choice_to_another_cache(service_with, arguments, tmp_path):
    first = service_with()
    scale_in(first).tune(SHAPE, *arguments)
    assert first.export_cache(tmp_path / "choices") == 1
    second = service_with(cache_dirs=[tmp_path / "other"])
    assert second.import_cache(tmp_path / "choices") == 1
    assert scale_in(second).tune(SHAPE, *arguments).from_cache()
    assert second.clear_cache() == 1


def test_report_gives_records_and_a_table_that_keeps_text_as_text(service_with, arguments):
    source = "template <class T> " + (KERNELS / "scale.cu").read_text()
    scale = hone.Program.from_source(source, service=service_with()).kernel("scale<float>")
    report = scale.tune(SHAPE, *arguments)
    times = {record["-block"]: record["time_us"] for record in report.records()}
    assert times["256"] == pytest.approx(2 * times["128"])
    table = report._repr_html_()
    assert "scale&lt;float&gt;" in table
    assert "<td>winner</td>" in table
    assert "<td>-block=128</td>" in table


def test_user_parameters_keep_their_constraints_and_shape_the_launch(
    service_with, arguments, launches
):
    def shape(values):
        return hone.grid(N // values["BLOCK"], values["BLOCK"])

    service = service_with(flags="-rest=baseline -DBLOCK=auto")
    parameters = {"BLOCK": [256, 64, 128]}
    scale_in(service, parameters=parameters).launch(shape, *arguments)
    bounded = scale_in(service, parameters=parameters, constraints=[lambda p: p["BLOCK"] != 128])
    bounded.launch(shape, *arguments)
    assert [launch["block"] for launch in launches()] == ["128x1x1", "256x1x1"]
    with pytest.raises(KeyError, match="TILE"):
        bounded.launch(lambda values: values["TILE"], *arguments)


def test_error_in_a_callback_ends_the_tuning_and_the_next_one_works(service_with, arguments):
    def stop_once(_kernel, done, _total):
        if done > 0 and not stopped:
            stopped.append(done)
            raise KeyboardInterrupt

    stopped = []
    service = service_with(on_progress=stop_once)
    scale = scale_in(service)
    with pytest.raises(KeyboardInterrupt):
        scale.launch(SHAPE, *arguments)
    assert (arguments[0].read() == ramp()).all()
    assert service.untuned_entries() == []
    assert scale.tune(SHAPE, *arguments).winner.block == (128, 1, 1)


def test_errors_have_their_types_and_name_the_cause(service_with, tmp_path):
    with pytest.raises(hone.SettingError, match=r"mode is 'fast', but takes tune, "):
        service_with(mode="fast")
    with pytest.raises(hone.SettingError, match="jobs cannot be 'two'"):
        service_with(jobs="two")
    with pytest.raises(hone.SettingError):
        service_with(precision=2.0)
    with pytest.raises(hone.CompileError, match=r"cannot read .*none\.cu"):
        hone.Program.from_file(tmp_path / "none.cu")
    latin = tmp_path / "latin.cu"
    latin.write_bytes(b"__global__ void k() { missing(); }  // caf\xe9\r\n")
    with pytest.raises(hone.Error, match=r"latin\.cu\(1\).*missing"):
        hone.Program.from_file(latin).kernel("k")
