using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>The profile's stick figure, with its built-in poses, clips and models. Threads may share it.</summary>
    internal sealed class Rig
    {
        public const string BuiltinPrefix = "builtin:";

        private readonly Dictionary<string, RigJoint> _jointsByName = new();
        private readonly Dictionary<string, long[]> _poses;
        private readonly Dictionary<string, KeyedSource> _clips;
        private readonly Dictionary<string, Model> _models;

        public Rig(JsonValue json)
        {
            IReadOnlyList<JsonValue> joints = json["joints"].AsList();
            Malformed.Unless(joints.Count is > 0 and <= JointSet.Capacity, "the rig has too few or too many joints");
            Joints = joints.Select(AddJoint).ToArray();
            Opposites = joints.Select(joint => Joint((joint.Find("opposite") ?? joint["name"]).AsText()).Index).ToArray();
            RigJoint head = Joints.FirstOrDefault(joint => joint.IsHead) ?? Joints[0];
            Chest = head.Parent ?? Joints[0];

            _poses = json["poses"].AsMap().ToDictionary(pose => BuiltinPrefix + pose.Key, pose => ReadPose(pose.Value));
            RestAngles = ReadPose(json["poses"][json["restPose"].AsText()]);
            _clips = json["clips"].AsMap().ToDictionary(clip => BuiltinPrefix + clip.Key, clip => new KeyedSource(this, Value.Of(clip.Value)));
            _models = json["models"].AsMap().ToDictionary(model => BuiltinPrefix + model.Key, model => new Model(Value.Of(model.Value)));

            JsonValue wearer = json["wearer"];
            WearerLoop = wearer["loop"].AsInteger();
            WearerInputs = wearer["shown"].AsMap().ToDictionary(input => input.Key, input => input.Value.AsInteger());
            Activities = wearer["activities"].AsMap().ToDictionary(pair => pair.Key, pair => new Activity(pair.Key, pair.Value, this));
        }

        /// <summary>Parents come before their children.</summary>
        public RigJoint[] Joints { get; }

        /// <summary>For each joint, the index of the same joint on the other side. On the trunk that is its own.</summary>
        public int[] Opposites { get; }

        /// <summary>The joint that the head is on.</summary>
        public RigJoint Chest { get; }

        public long[] RestAngles { get; }

        /// <summary>How many ticks an activity takes to come round again.</summary>
        public long WearerLoop { get; }

        /// <summary>The formula inputs that a game sets for a wearer, with the values that they start with.</summary>
        public Dictionary<string, long> WearerInputs { get; }

        public Dictionary<string, Activity> Activities { get; }

        /// <summary>Returns the joints from a limb's first down to one. A joint of the trunk is returned alone.</summary>
        public static RigJoint[] Limb(RigJoint end)
        {
            RigJoint[] limb = UpToRoot(end).Reverse().SkipWhile(joint => joint.Bend == 0).ToArray();
            return limb.Length > 0 ? limb : new[] { end };
        }

        /// <summary>Returns a joint and all that hang from it.</summary>
        public RigJoint[] Beyond(RigJoint joint) => Joints.Where(other => UpToRoot(other).Contains(joint)).ToArray();

        public RigJoint? FindJoint(string name) => _jointsByName.GetValueOrDefault(name);

        public RigJoint Joint(string name) => FindJoint(name) ?? throw Malformed.Because($"the rig has no joint \"{name}\"");

        /// <summary>Returns the joints that a list names. An empty list stands for all of them.</summary>
        public JointSet JointsIn(Value names) =>
            names.Count == 0 ? JointSet.All : names.Items.Aggregate(default(JointSet), (set, name) => set.With(Joint(name.Text).Index));

        /// <summary>Returns the angles of a pose such as <c>builtin:guard</c>, or of the rest pose if there is no such pose.</summary>
        public long[] Pose(string reference) => _poses.GetValueOrDefault(reference) ?? RestAngles;

        /// <summary>Returns a clip. One that a game lists without giving its keys moves nothing.</summary>
        public KeyedSource Clip(string reference) => _clips.GetValueOrDefault(reference) ?? new KeyedSource(this, Value.None);

        /// <summary>Returns a model. One that a game lists without giving its outline has no shapes.</summary>
        public Model Model(string reference) => _models.GetValueOrDefault(reference) ?? new Model(Value.None);

        private static IEnumerable<RigJoint> UpToRoot(RigJoint start)
        {
            for (RigJoint? joint = start; joint is not null; joint = joint.Parent)
            {
                yield return joint;
            }
        }

        private RigJoint AddJoint(JsonValue json, int index)
        {
            var joint = new RigJoint(json, index, FindJoint(json.Find("parent")?.AsText() ?? ""));
            _jointsByName[joint.Name] = joint;
            return joint;
        }

        private long[] ReadPose(JsonValue angles) => Array.ConvertAll(Joints, joint => angles.Find(joint.Name)?.AsInteger() ?? 0);
    }
}
