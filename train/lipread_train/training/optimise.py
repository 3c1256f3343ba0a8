"""The training loop."""

from collections.abc import Iterator, Sequence
from typing import Any

from lipread_convert.backend import keras, tf
from lipread_train.training.batches import Batches
from lipread_train.training.recipe import Recipe

_SGD_FAST_SHARE = 0.7


def compile_network(network: keras.Model, recipe: Recipe) -> keras.Model:
    """A model that shares `network`'s weights and has only the outputs that are trained."""
    trained = keras.Model(
        network.input, {name: network.output[name] for name in ("logits", "looks")}
    )
    word_loss = keras.losses.CategoricalCrossentropy(
        from_logits=True, label_smoothing=recipe.label_smoothing
    )
    trained.compile(
        optimiser_for(recipe),
        loss={"logits": word_loss, "looks": look_loss},
        loss_weights={"logits": 1.0, "looks": recipe.phoneme_weight},
        metrics={"logits": keras.metrics.CategoricalAccuracy("accuracy")},
        # XLA is several times slower on a CPU.
        jit_compile=False,
    )
    # Built now, so that a checkpoint has somewhere to restore its moments to.
    trained.optimizer.build(trained.trainable_variables)
    return trained


def look_loss(shares: Any, logits: Any) -> Any:
    """Cross-entropy, spelt out: TensorFlow's own has a gradient even where all shares are zero."""
    return -keras.ops.sum(shares * keras.ops.log_softmax(logits), axis=-1)


def train_epochs(
    model: keras.Model,
    batches: Batches,
    recipe: Recipe,
    first_epoch: int,
    callbacks: Sequence[keras.callbacks.Callback],
) -> None:
    def generate() -> Iterator[tuple[Any, dict[str, Any]]]:
        for number in range(first_epoch * recipe.steps_per_epoch, recipe.steps):
            batch = batches[number]
            yield batch.inputs, {"logits": batch.words, "looks": batch.looks}

    signature = (
        tf.TensorSpec(model.input.shape),
        {name: tf.TensorSpec(output.shape) for name, output in model.output.items()},
    )
    model.fit(
        tf.data.Dataset.from_generator(generate, output_signature=signature).prefetch(2),
        initial_epoch=first_epoch,
        epochs=recipe.epochs,
        steps_per_epoch=recipe.steps_per_epoch,
        callbacks=list(callbacks),
        shuffle=False,
        verbose=0,
    )


def optimiser_for(recipe: Recipe) -> keras.optimizers.Optimizer:
    steps, rate = recipe.steps, recipe.learning_rate
    schedules = keras.optimizers.schedules
    if recipe.optimiser == "sgd":
        drop = schedules.PiecewiseConstantDecay([int(steps * _SGD_FAST_SHARE)], [rate, rate / 100])
        return keras.optimizers.SGD(drop, momentum=0.9, global_clipnorm=1.0)
    warm_up = min(150, steps // 10)
    cosine = schedules.CosineDecay(
        0.0, steps - warm_up, 0.01, warmup_target=rate, warmup_steps=warm_up
    )
    if recipe.optimiser == "adamw":
        optimiser = keras.optimizers.AdamW(cosine, weight_decay=recipe.weight_decay)
    else:
        optimiser = keras.optimizers.Muon(
            cosine,
            weight_decay=recipe.weight_decay,
            adam_weight_decay=recipe.weight_decay,
            momentum=0.9,
            # Five rounds learn no better, and on a CPU each is a thirtieth of the step.
            ns_steps=3,
            exclude_layers=["attention", "logits", "looks"],
        )
    optimiser.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimiser
