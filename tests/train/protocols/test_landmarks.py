from lipread_train.protocols.landmarks import compare_landmarks, sample_videos


def test_landmarks_agree_with_the_mtcnn_package_on_real_frames(data):
    distances, missed = compare_landmarks(sample_videos(data, per_speaker=1))
    assert len(distances) >= 15 and missed == 0
    assert distances.mean() <= 0.05
