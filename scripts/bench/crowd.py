"""The rows about many patients in one DICOM folder or archive."""

import json
import shutil
from pathlib import Path

import pydicom
from measure import BINARY, DATA, duration, execute
from pydicom.uid import generate_uid

SOURCE = DATA / "corpus" / "dicom" / "philips-t1-mprage-sag-full-head"
SLICES = 4


def write_patients(count: int, folder: Path) -> Path:
    """Give each of many patients a copy of a few slices, all in one folder, and return their cases."""
    (folder / "all").mkdir(parents=True)
    files = sorted((pydicom.dcmread(file) for file in SOURCE.iterdir()), key=lambda file: int(file.InstanceNumber))
    with (folder / "cases.jsonl").open("w") as cases:
        for patient in range(1, count + 1):
            study, series = generate_uid(), generate_uid()
            for number, file in enumerate(files[len(files) // 2 :][:SLICES]):
                file.PatientID, file.StudyInstanceUID, file.SeriesInstanceUID = f"p{patient}", study, series
                file.SOPInstanceUID = generate_uid()
                file.save_as(folder / "all" / f"{patient}-{number}.dcm")
            print(json.dumps({"id": f"p{patient}", "scan": "all", "study": str(patient)}), file=cases)
    return folder / "cases.jsonl"


def zip_patients(cases: Path) -> Path:
    """Pack the folder that write_patients made, and return the same cases in the archive."""
    shutil.make_archive(str(cases.with_name("all")), "zip", cases.with_name("all"))
    zipped = cases.with_name("zipped.jsonl")
    zipped.write_text(cases.read_text().replace('"all"', '"all.zip"'))
    return zipped


def crowd(scratch: Path) -> None:
    """Prepare 100 patients and then 1,000, which should take ten times as long."""
    folders = [write_patients(count, scratch / str(count)) for count in (100, 1000)]
    archives = [zip_patients(cases) for cases in folders]
    for place, suites in (("folder", folders), ("zip", archives)):
        times = []
        for cases in suites:
            command: list[str | Path] = [BINARY, "prepare", cases, "--strategy", "uniform", "--count", "1", "--out", "out"]
            times.append(execute(command, scratch).seconds)
        few, many = times
        work = f"`prepare`, 100 and 1,000 patients in one {place}"
        print(f"| {work} | {duration(few)} | {duration(many)} | {many / few:.1f}× | 11× |")
