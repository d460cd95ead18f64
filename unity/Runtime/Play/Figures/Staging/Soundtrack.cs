using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Says which sounds are playing and how loudly. Music is lowered by every active sound that has a <c>duck</c>.</summary>
    internal sealed class Soundtrack : IEffect
    {
        private readonly TimedBehaviour[] _sounds;
        private readonly TimedBehaviour[] _ducks;

        public Soundtrack(IEnumerable<TimedBehaviour> audio)
        {
            _sounds = audio.Where(sound => !sound["sound"].IsNone || !sound["file"].IsNone).ToArray();
            _ducks = audio.Where(sound => !sound["duck"].IsNone).ToArray();
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            frame.MusicVolume = Ducked(Shares.Whole, tick);
            foreach (TimedBehaviour sound in _sounds)
            {
                if (!sound.Window.IsOpen(tick, out long elapsed))
                {
                    continue;
                }

                bool isMusic = sound["music"].Flag;
                long volume = Shares.ScaleBy(sound["volume"].At(tick), sound.Window.Strength(tick));
                frame.SoundList.Add(new SoundCue
                {
                    Block = sound.Block,
                    Builtin = sound["sound"].TextOrNull(),
                    Asset = sound["file"].TextOrNull(),
                    IsMusic = isMusic,
                    Volume = isMusic ? Ducked(volume, tick) : volume,
                    Elapsed = elapsed,
                    Range = sound["range"].NumberOrNull(),
                });
            }
        }

        private long Ducked(long volume, long tick)
        {
            foreach (TimedBehaviour duck in _ducks)
            {
                long reduction = Shares.ScaleBy(Shares.Whole - duck["duck"].At(tick), duck.Window.Strength(tick));
                volume = Shares.ScaleBy(volume, Shares.Whole - reduction);
            }

            return volume;
        }
    }
}
