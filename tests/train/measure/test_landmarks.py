import subprocess
import sys


def test_landmarks_agree_with_the_mtcnn_package_on_real_frames(data):
    command = [sys.executable, "-m", "lipread_train.measure.landmarks", data, "--clips=1"]
    row = subprocess.check_output(command, text=True).splitlines()[-1]
    frames, missed, mean, *_ = (float(cell.strip(" %")) for cell in row.split("|")[1:-1])
    assert frames >= 15 and missed == 0
    assert mean <= 5
