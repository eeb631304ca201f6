// yescrypt's SMix, where the threads that mix also load and store the blocks. Each such access is
// issued just behind a lookup. A hash's threads are neighbours, so that accesses coalesce, and
// their lookups then meet in the banks.

#define EACH_AHEAD UNROLL for (u32 k = 0; k < READ_AHEAD; k++)

// BlockMix, up to its Salsa20. `last` is the input's last cell.
INLINE Cell mix_block(Cell last, Blocks step, bool rewrites, SHARED Cell *shared, Roles *roles) {
    Halves x = {last, step.other[step.cells - 4]};
    Cell inputs[READ_AHEAD], others[READ_AHEAD], parts[READ_AHEAD];
    EACH_AHEAD inputs[k] = step.input[4 * k], others[k] = step.other[4 * k];
    ROLLED for (u32 i = 4 * READ_AHEAD + index_in_group() % 4 * 8; i < step.cells - 4; i += 32)
        prefetch_line(step.other + i);

    ROLLED for (u32 i = 0; i < step.cells; i += 4 * READ_AHEAD) {
        u32 next = min(i + 4 * READ_AHEAD, step.cells - 4 * READ_AHEAD);
        EACH_AHEAD parts[k] = inputs[k] ^ others[k];
        EACH_AHEAD {
            Cell finished = x.sum ^ x.flip;
            x.flip = x.flip ^ parts[k];
            UNROLL for (u32 round = 0; round < 6; round++) {
                x = pwxform_round(x, round, shared, *roles);
                if (round == 0 && (k > 0 || i > 0))
                    store_in_order(step.output + i + 4 * k - 4, finished);
                if (round == 1 && rewrites)
                    store_in_order(step.other + i + 4 * k, parts[k]);
                u32 load = 6 * k + round - 1;
                if (load < 2 * READ_AHEAD && load % 2 == 0)
                    others[load / 2] = load_in_order(step.other + next + 4 * (load / 2));
                else if (load < 2 * READ_AHEAD)
                    inputs[load / 2] = load_in_order(step.input + next + 4 * (load / 2));
            }
            *roles = after_a_call(*roles);
            sync_warp();
        }
    }
    return x.sum ^ x.flip;
}

// Each thread computes all of the Salsa20.
INLINE Cell finish_block(Cell x, SHARED u32 *exchange, u32 *random) {
    u32 own[4] = {x.x, x.y, x.z, x.w}, row = index_in_group() % 4, matrix[16];
    UNROLL for (u32 i = 0; i < 16; i++) matrix[i] =
        shuffle(exchange, own[i % 4], index_in_group() - row + i / 4);
    x = finished_row(matrix, row);
    *random = matrix[0];
    return x;
}

#define EACH_BOX_CELL UNROLL_BY(8) for (u32 i = row; i < BOX_CELLS; i += 4)

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    u32 row = index_in_group() % 4, hash = hash_at(index_in_group() % 32 / 4);
    LEAVE_WARP_IF(hash >= HASHES);
    GLOBAL Cell *slot = SLOT(group_index() * HASHES + hash),
                *boxes = boxes_in(slot, wave, steps.lane);
    EACH_BOX_CELL BOX_CELL(hash, i) = boxes[i];
    sync_warp();

    Roles roles = first_roles(steps, hash, row);
    Blocks blocks = begin_launch(slot, wave, steps, row);
    Cell last = blocks.output[blocks.cells - 4];
    u32 random = shuffle(exchange, last.x, index_in_group() - row);
    ROLLED for (u32 n = steps.first; n != steps.first + steps.count; n++) {
        blocks = begin_step(blocks, steps, n, random);
        last = mix_block(last, blocks, steps.kind == REWRITE, shared, &roles);
        last = finish_block(last, exchange, &random);
        store_in_order(blocks.output + blocks.cells - 4, last);
    }
    EACH_BOX_CELL boxes[i] = BOX_CELL(hash, i);
}
