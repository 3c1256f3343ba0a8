"""The training loop of the networks that have a target for each frame."""

from collections.abc import Callable, Mapping
from pathlib import Path

from lipread.common.arrays import Floats
from lipread_convert.backend import keras, tf
from lipread_train.training.checkpoints import Checkpoint
from lipread_train.training.optimise import look_loss, optimiser_for
from lipread_train.training.recipe import Recipe


def fit_frames(
    trainee: keras.Model,
    batch: Callable[[int], tuple[Floats, Mapping[str, Floats]]],
    loss_weights: Mapping[str, float],
    recipe: Recipe,
    folder: Path,
) -> None:
    """`batch` gives each step's inputs and targets. A stopped run goes on from `folder`."""
    model = keras.Model(trainee.input, trainee.output)
    losses = dict.fromkeys(loss_weights, look_loss)
    model.compile(optimiser_for(recipe), losses, loss_weights, jit_compile=False)
    model.optimizer.build(model.trainable_variables)
    checkpoint = Checkpoint(folder / "checkpoint.npz", repr(recipe))
    history = checkpoint.restore(model)
    inputs, targets = batch(0)
    steps = range(len(history) * recipe.steps_per_epoch, recipe.steps)
    data = tf.data.Dataset.from_generator(
        lambda: map(batch, steps),
        output_signature=(
            tf.TensorSpec(inputs.shape),
            {name: tf.TensorSpec(target.shape) for name, target in targets.items()},
        ),
    )

    def save(_epoch: int, logs: dict[str, float]) -> None:
        history.append(logs)
        checkpoint.save(model, history)

    model.fit(
        data.prefetch(2),
        initial_epoch=len(history),
        epochs=recipe.epochs,
        steps_per_epoch=recipe.steps_per_epoch,
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=save)],
        shuffle=False,
        verbose=2,
    )
