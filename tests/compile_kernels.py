"""Fill the cache of compiled kernels, on two cores."""

from buckler.engine.estimates import move_kernel, play_kernel
from buckler.engine.exact import duel_kernel, explore_kernel, value_kernel
from buckler.engine.kernels.compiled import address_of, compile_ahead, compiled
from buckler.engine.sampling import habit_kernel, walk_kernel
from buckler.engine.transitions import filling, lookups

compile_ahead(play_kernel.play_by_estimate)
address_of(filling.answer)
address_of(move_kernel.choose_action)
for kernel in (
    lookups.answer_queries,
    explore_kernel.explore,
    habit_kernel.play_by_habit,
    value_kernel.find_loops,
    value_kernel.evaluate,
    duel_kernel.value_pairs,
    walk_kernel.walk,
    walk_kernel.count_ends,
    play_kernel.play_by_estimate,
):
    compiled(kernel)
