using System;

namespace Packhouse.Play.Figures
{
    /// <summary>All that a game draws or plays of a film, skin or taunt at one tick. The figure's next read overwrites all of it.</summary>
    /// <remarks>
    /// Every number is in its <see cref="Units"/>, with y up. Shares, such as opacities and volumes, are out of <see cref="Units.PlainOne"/>.
    /// Each list is in the order to draw it.
    /// </remarks>
    public sealed class FigureFrame
    {
        // The gate allows a skin 200 particles, so one that has passed never makes these lists grow much.
        private const int UsualCapacity = 256;

        internal FigureFrame()
        {
        }

        /// <summary>The tick of story time that it shows. Slow motion and stutters show one for several ticks on screen.</summary>
        public long StoryTick { get; private set; }

        /// <summary>What a film's camera shows. A skin or a taunt has no camera, and a view of no width.</summary>
        public FilmView View { get; internal set; }

        /// <summary>The share of the picture's height that each letterbox bar covers.</summary>
        public long BarHeight { get; internal set; }

        /// <summary>The figures.</summary>
        public ReadOnlyItems<FigureActor> Actors => ActorList.Items;

        /// <summary>A skin's materials on the figure's bones.</summary>
        public Finish Finish { get; private set; } = new(Array.Empty<Coat>());

        /// <summary>Weapons, props and art.</summary>
        public ReadOnlyItems<FigureProp> Props => PropList.Items;

        /// <summary>Particles, which are in front of the cast.</summary>
        public ReadOnlyItems<FigureParticle> Particles => ParticleList.Items;

        /// <summary>Ribbons and tracers, which are behind the cast.</summary>
        public ReadOnlyItems<FigureTrail> Trails => TrailList.Items;

        /// <summary>Glows, rings and rays.</summary>
        public ReadOnlyItems<FigureRadiance> Radiance => RadianceList.Items;

        /// <summary>Ghosts, which are in front of the cast.</summary>
        public ReadOnlyItems<FigureGhost> Ghosts => GhostList.Items;

        /// <summary>Text, which is in front of everything on the stage.</summary>
        public ReadOnlyItems<FigureWords> Words => WordsList.Items;

        /// <summary>The sounds and music that are playing.</summary>
        public ReadOnlyItems<SoundCue> Sounds => SoundList.Items;

        /// <summary>The share of its volume that the game's own music keeps.</summary>
        public long MusicVolume { get; internal set; }

        /// <summary>Flashes, grades and speed lines.</summary>
        public ReadOnlyItems<ScreenEffect> Screens => ScreenList.Items;

        /// <summary>Skies and scenery. With none, the game's own arena shows.</summary>
        public ReadOnlyItems<FilmBackdrop> Backdrops => BackdropList.Items;

        /// <summary>The marks that the story has reached, in the order of the document.</summary>
        public ReadOnlyItems<FilmMark> Marks => MarkList.Items;

        internal ReusedList<FigureActor> ActorList { get; } = new();

        internal ReusedList<FigureProp> PropList { get; } = new();

        internal ReusedList<FigureParticle> ParticleList { get; } = new(UsualCapacity);

        internal ReusedList<FigureTrail> TrailList { get; } = new();

        internal ReusedList<Point> TrailPoints { get; } = new(UsualCapacity);

        internal ReusedList<FigureRadiance> RadianceList { get; } = new();

        internal ReusedList<FigureGhost> GhostList { get; } = new();

        internal ReusedList<FigureWords> WordsList { get; } = new();

        internal ReusedList<SoundCue> SoundList { get; } = new();

        internal ReusedList<ScreenEffect> ScreenList { get; } = new();

        internal ReusedList<FilmBackdrop> BackdropList { get; } = new();

        internal ReusedList<FilmMark> MarkList { get; } = new();

        /// <summary>Empties it for another tick.</summary>
        internal void Begin(long storyTick, Finish finish)
        {
            StoryTick = storyTick;
            Finish = finish;
            BarHeight = 0;
            ActorList.Clear();
            PropList.Clear();
            ParticleList.Clear();
            TrailList.Clear();
            TrailPoints.Clear();
            RadianceList.Clear();
            GhostList.Clear();
            WordsList.Clear();
            SoundList.Clear();
            ScreenList.Clear();
            BackdropList.Clear();
            MarkList.Clear();
        }
    }
}
