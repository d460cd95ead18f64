using System;

namespace Packhouse.Play
{
    /// <summary>What a fighter would rest on, and the height of its feet there.</summary>
    internal readonly struct Floor
    {
        public Floor(long y, Slab slab)
        {
            Y = y;
            Slab = slab;
        }

        public long Y { get; }

        public Slab Slab { get; }
    }

    /// <summary>The bodies around a fighter on one tick, and how far it can move among them.</summary>
    /// <remarks>
    /// A fighter is an upright box. On a slope it rests on the corner that is uphill. Touching is not overlapping, so it can stand
    /// on a floor and lean on a wall. A space is gathered again for each move, and its answers hold only for that move.
    /// </remarks>
    internal sealed class Space
    {
        private readonly FighterSpec _spec;
        private readonly Surroundings _surroundings;
        private readonly long _halfWidth;
        private readonly long _height;
        private readonly ReusedList<Slab> _solids;
        private readonly ReusedList<Slab> _overlapped;

        public Space(FighterSpec spec, Surroundings surroundings)
        {
            _spec = spec;
            _surroundings = surroundings;
            _halfWidth = spec.HalfWidth;
            _height = spec.Height;
            _solids = surroundings.NewSlabList();
            _overlapped = surroundings.NewSlabList();
            Ledges = surroundings.NewSlabList();
        }

        public ReusedList<Slab> Ledges { get; }

        /// <summary>Finds the bodies for a move of (dx, dy) from a position, with room for kerbs and slopes on the way.</summary>
        public void Gather(long x, long y, long dx, long dy)
        {
            long across = Fixed.Abs(dx) + 1;
            long strides = across < _halfWidth ? 1 : across / _halfWidth + 1;
            long upOrDown = Fixed.Abs(dy) + (strides + 1) * _spec.Step + 2 * _spec.SlopeRise(across);
            across += _halfWidth;
            _surroundings.FindSlabs(new Box(x - across, y - upOrDown, x + across, y + _height + upOrDown), _solids, Ledges);
        }

        /// <summary>Forgets one block.</summary>
        public void LeaveOut(MapBlock block)
        {
            Remove(_solids, block);
            Remove(Ledges, block);
        }

        /// <summary>Returns the solids that a fighter at this position would overlap. The next call writes over the list.</summary>
        public ReusedList<Slab> SolidsAt(long x, long y)
        {
            _overlapped.Clear();
            foreach (Slab slab in _solids)
            {
                if (slab.Overlaps(x - _halfWidth, y, x + _halfWidth, y + _height))
                {
                    _overlapped.Add(slab);
                }
            }

            return _overlapped;
        }

        public bool IsFree(long x, long y)
        {
            foreach (Slab slab in _solids)
            {
                if (slab.Overlaps(x - _halfWidth, y, x + _halfWidth, y + _height))
                {
                    return false;
                }
            }

            return true;
        }

        /// <summary>Finds the highest thing to rest on at x, with the feet between two heights. A solid wins a tie.</summary>
        public bool TryFindFloor(long x, long low, long high, bool withLedges, out Floor floor)
        {
            Slab? slab = Slab.Highest(_solids, x - _halfWidth, x + _halfWidth, ref low, high);
            if (withLedges)
            {
                slab = Slab.Highest(Ledges, x - _halfWidth, x + _halfWidth, ref low, high) ?? slab;
            }

            floor = new Floor(low - 1, slab!);
            return slab is not null;
        }

        /// <summary>Returns the way that a fighter on a slab slides: -1 or 1, or 0 on a gentle slope or the top corner of any.</summary>
        public int Downhill(Slab slab, long x)
        {
            long rise = slab.Top1 - slab.Top0;
            if (Fixed.Abs(rise) * Units.PlainOne <= _spec.SteepestSlope * (slab.X1 - slab.X0))
            {
                return 0;
            }

            if (rise > 0)
            {
                return x + _halfWidth < slab.X1 ? -1 : 0;
            }

            return x - _halfWidth > slab.X0 ? 1 : 0;
        }

        /// <summary>Returns the height of the feet of a fighter at x who rests on a slab.</summary>
        public long TopOf(Slab slab, long x) => slab.TopUnder(x - _halfWidth, x + _halfWidth);

        /// <summary>Returns the height of the feet of a fighter at x whose head touches a slab from below.</summary>
        public long Under(Slab slab, long x) => slab.BottomOver(x - _halfWidth, x + _halfWidth) - _height;

        /// <summary>Returns whether any of a fighter at x is straight above or below a slab.</summary>
        public bool IsOver(Slab slab, long x) => slab.X0 < x + _halfWidth && x - _halfWidth < slab.X1;

        /// <summary>Moves sideways, up gentle slopes and over anything as low as a kerb. Returns false if a wall stops it.</summary>
        /// <remarks>It goes in strides of half its width, so that it cannot pass through a thin wall.</remarks>
        public bool MoveAcross(FighterState state, long dx, long kerb)
        {
            while (dx != 0)
            {
                long stride = Fixed.Clamp(dx, -_halfWidth, _halfWidth);
                dx -= stride;
                if (!TryStride(state, stride, kerb))
                {
                    state.X = FurthestFree(state.X, state.Y, stride);
                    return false;
                }
            }

            return true;
        }

        /// <summary>Moves up, and returns false if a ceiling stops it.</summary>
        public bool MoveUp(FighterState state, long dy)
        {
            long wanted = state.Y + dy;
            long reached = wanted;
            foreach (Slab slab in _solids)
            {
                if (IsOver(slab, state.X) && Under(slab, state.X) >= state.Y)
                {
                    reached = Math.Min(reached, Under(slab, state.X));
                }
            }

            state.Y = reached;
            return reached == wanted;
        }

        /// <summary>Moves down by a distance that is not negative, and returns whether a floor stops it.</summary>
        public bool MoveDown(FighterState state, long dy, bool withLedges, out Floor floor)
        {
            bool isStopped = TryFindFloor(state.X, state.Y - dy, state.Y, withLedges, out floor);
            state.Y = isStopped ? floor.Y : state.Y - dy;
            return isStopped;
        }

        private static void Remove(ReusedList<Slab> slabs, MapBlock block)
        {
            int kept = 0;
            foreach (Slab slab in slabs)
            {
                if (slab.Block != block)
                {
                    slabs[kept++] = slab;
                }
            }

            slabs.Truncate(kept);
        }

        /// <summary>Takes one whole stride, or none.</summary>
        private bool TryStride(FighterState state, long dx, long kerb)
        {
            long x = state.X + dx;
            long y = state.Y;
            ReusedList<Slab> inTheWay = SolidsAt(x, y);
            foreach (Slab slab in inTheWay)
            {
                long top = TopOf(slab, x);
                long allowed = slab.Uphill == 0 ? kerb : Math.Max(kerb, _spec.SlopeRise(dx));
                bool isUphillAndSteep = Downhill(slab, x) == -Math.Sign(dx);
                if (top - state.Y > allowed || isUphillAndSteep)
                {
                    return false;
                }

                y = Math.Max(y, top);
            }

            if (inTheWay.Count > 0 && !IsFree(x, y))
            {
                return false;
            }

            state.X = x;
            state.Y = y;
            return true;
        }

        /// <summary>Returns the x nearest to <c>x + dx</c> that is free, given that x is and <c>x + dx</c> is not.</summary>
        private long FurthestFree(long x, long y, long dx)
        {
            if (!IsFree(x + Math.Sign(dx), y))
            {
                return x;
            }

            long free = x;
            long blocked = x + dx;
            while (Fixed.Abs(blocked - free) > 1)
            {
                long middle = free + Fixed.TowardZero(blocked - free, 2);
                if (IsFree(middle, y))
                {
                    free = middle;
                }
                else
                {
                    blocked = middle;
                }
            }

            return free;
        }
    }
}
