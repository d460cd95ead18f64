using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Poses one figure: by its motions in the order that they start, then joint tracks, settling, reaches, and last the cuts.</summary>
    internal sealed class Actor
    {
        /// <summary>The id of the figure of a skin or a taunt, which no block puts on the stage.</summary>
        public const string Self = "self";

        // At tick 0 a skin's wearer has already played this many loops, so that trails have a past to show.
        private const long LoopsBeforeStart = 20;
        private const long RepeatForever = 1 << 30;

        private readonly Playback _playback;
        private readonly long _startX;
        private readonly int _startFacing;
        private readonly long[] _openingAngles;
        private readonly Pose _pose;
        private readonly BodyCache _beforeReaches;
        private readonly FigureBody _shownBody;
        private readonly string _role;
        private readonly Colour? _colour;
        private BodyCache _beforeCuts;
        private BodyCache _finished;
        private Motion[] _motions = Array.Empty<Motion>();
        private JointTrack[] _tracks = Array.Empty<JointTrack>();
        private Settling[] _settlings = Array.Empty<Settling>();
        private LimbReach[] _reaches = Array.Empty<LimbReach>();
        private Cut[] _cuts = Array.Empty<Cut>();
        private Track? _faces;
        private Colour? _faceColour;

        public Actor(string id, Value slots, Playback playback)
        {
            Id = id;
            _playback = playback;
            _startX = slots["x"].Fallback;
            _startFacing = slots["facing"].Text == "left" ? -1 : 1;
            _openingAngles = playback.Rig.Pose(slots["pose"].Text);
            _pose = new Pose(playback.Rig);
            _beforeReaches = new BodyCache(playback, PoseBeforeReaches);
            _beforeCuts = _beforeReaches;
            _finished = _beforeReaches;
            _shownBody = new FigureBody(playback.Rig);
            _role = slots["role"].Text;
            _colour = slots["colour"].ColourOrNull();
        }

        public string Id { get; }

        /// <summary>Reads the behaviours that act on it. That waits until the whole cast exists, since a reach may go for anyone.</summary>
        public void Direct(Cast cast, ILookup<string, TimedBehaviour> behaviours, Activity activity, long storyLength)
        {
            Rig rig = _playback.Rig;
            IEnumerable<TimedBehaviour> Own(string name) => behaviours[name].Where(behaviour => cast.ActorOf(behaviour) == this);

            IEnumerable<Motion> motions = Own("motion").OrderBy(motion => motion.Window.Start).Select(ReadMotion);
            _motions = (_playback.HasWearer ? motions.Prepend(EndlessMotion(activity)) : motions).ToArray();
            _tracks = Own("joint-track").Select(track => new JointTrack(track, rig)).ToArray();

            // A film's survivor plays on from where they stand. A taunt may not move its player.
            _settlings = Own("settle").Select(settle => new Settling(settle, rig, storyLength, returnsToStart: Id == Self)).ToArray();
            _reaches = Own("reach").Select(reach => new LimbReach(reach, rig, cast)).ToArray();
            _beforeCuts = _reaches.Length == 0 ? _beforeReaches : new BodyCache(_playback, PoseBeforeCuts);

            // The earliest cut is applied last, so that it wins a bone that two cuts would take.
            _cuts = Own("sever").Select(cut => new Cut(cut, rig)).OrderByDescending(cut => cut.Tick).ToArray();
            _finished = _cuts.Length == 0 ? _beforeCuts : new BodyCache(_playback, PoseWithCuts);

            TimedBehaviour? face = Own("face").LastOrDefault(face => face["keys"].Count > 0);
            _faces = face?["keys"].TrackOrNull();
            _faceColour = face?["colour"].ColourOrNull();
        }

        /// <summary>Returns the body with everything applied. It may be overwritten once another tick is asked for.</summary>
        public FigureBody Body(long tick) => _finished.At(tick);

        public FigureBody BodyBeforeReaches(long tick) => _beforeReaches.At(tick);

        /// <summary>Returns the actor for a frame, with a body that only the next frame overwrites.</summary>
        public FigureActor Show(long tick)
        {
            _shownBody.CopyFrom(Body(tick));
            return new FigureActor
            {
                Id = Id,
                Role = _role,
                Colour = _colour,
                Body = _shownBody,
                Face = _faces?.Locate(tick).Held.Text,
                FaceColour = _faceColour,
            };
        }

        /// <summary>Returns a motion that plays its take, or else its own keys, or else a built-in clip.</summary>
        private Motion ReadMotion(TimedBehaviour motion)
        {
            Rig rig = _playback.Rig;
            IMotionSource source;
            if (!motion["take"].IsNone)
            {
                source = _playback.Content.Takes[motion["take"].Text];
            }
            else
            {
                source = motion["keys"].Count > 0 ? new KeyedSource(rig, motion["keys"]) : rig.Clip(motion["clip"].Text);
            }

            return new Motion(rig, source, motion.Window.Start, motion.Slots);
        }

        private Motion EndlessMotion(Activity activity)
        {
            KeyedSource clip = activity.Clip(_playback.WeaponShoots);
            Value slots = _playback.DefaultSlots("motion", ("repeat", Value.Of(RepeatForever)));
            return new Motion(_playback.Rig, clip, -LoopsBeforeStart * clip.Length, slots);
        }

        private void PoseBeforeReaches(FigureBody body, long tick)
        {
            _pose.Reset(_openingAngles);
            foreach (Motion motion in _motions)
            {
                motion.PlayOver(_pose, tick);
            }

            foreach (JointTrack track in _tracks)
            {
                track.Apply(_pose, tick);
            }

            foreach (Settling settling in _settlings)
            {
                settling.Apply(_pose, tick);
            }

            if (_playback.Wearer.Path is { HasBegun: true } path)
            {
                Place feet = path.Read(tick, _pose.Angles);
                body.Stand(_pose.Angles, feet.Point.X, feet.Point.Y, feet.Facing);
                return;
            }

            body.Stand(_pose.Angles, _startX + _startFacing * _pose.X, _pose.Lift, _pose.IsTurned ? -_startFacing : _startFacing);
        }

        private void PoseBeforeCuts(FigureBody body, long tick)
        {
            body.CopyFrom(_beforeReaches.At(tick));
            foreach (LimbReach reach in _reaches)
            {
                reach.Apply(body, tick);
            }
        }

        private void PoseWithCuts(FigureBody body, long tick)
        {
            body.CopyFrom(_beforeCuts.At(tick));
            foreach (Cut cut in _cuts)
            {
                if (tick >= cut.Tick)
                {
                    cut.Apply(body, _beforeCuts.At(cut.Tick), tick);
                }
            }
        }
    }
}
