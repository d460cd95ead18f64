using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>A film or taunt, or a skin during one of its wearer's activities, ready to fill the frame of any tick.</summary>
    internal sealed class Performance
    {
        private readonly Cast _cast;
        private readonly Finish _finish;
        private readonly Attachment[] _attachments;
        private readonly IEffect[] _effects;

        public Performance(Playback playback, Activity activity)
        {
            ILookup<string, TimedBehaviour> behaviours = playback.BehavioursDuring(activity);
            Clocks = new Clocks(behaviours, playback.Rig.WearerLoop);
            _cast = new Cast(playback, behaviours, activity, Clocks.StoryLength);
            var stage = new Stage(playback, behaviours, _cast);
            _finish = stage.FinishOf(null);
            _attachments = stage.Attachments;
            _effects = EffectsOn(stage).ToArray();
        }

        public Clocks Clocks { get; }

        public void Fill(FigureFrame frame, long tick)
        {
            _finish.Update(tick);
            frame.Begin(tick, _finish);
            Actor[] backToFront = _cast.BackToFront(tick);
            foreach (Actor actor in backToFront)
            {
                frame.ActorList.Add(actor.Show(tick));
            }

            foreach (Attachment attachment in _attachments)
            {
                attachment.AddTo(frame, backToFront, tick);
            }

            foreach (IEffect effect in _effects)
            {
                effect.AddTo(frame, tick);
            }
        }

        private List<IEffect> EffectsOn(Stage stage)
        {
            ILookup<string, TimedBehaviour> behaviours = stage.Behaviours;
            var effects = new List<IEffect> { new Soundtrack(behaviours["audio"]) };
            effects.AddRange(behaviours["particles"].Select(emitter => new Emitter(emitter, stage)));
            effects.AddRange(behaviours["trail"].Select(trail => new TrailEffect(trail, stage)));
            effects.AddRange(behaviours["premium"].SelectMany(premium => Premium.EffectsOf(premium, stage)));
            effects.AddRange(behaviours["radiance"].Select(radiance => new RadianceEffect(radiance, stage)));
            effects.AddRange(behaviours["ghost"].Select(ghost => new GhostEffect(ghost, stage)));
            effects.AddRange(behaviours["words"].Select(words => new WordsEffect(words, stage)));
            effects.AddRange(behaviours["screen"].Select(screen => new ScreenOverlay(screen)));
            effects.AddRange(behaviours["backdrop"].Select(backdrop => new BackdropEffect(backdrop)));
            effects.AddRange(behaviours["mark"].Select(mark => new MarkEffect(mark)));
            if (stage.Playback.HasCamera)
            {
                effects.Add(new FilmCamera(stage, Clocks.StoryLength));
            }

            return effects;
        }
    }
}
