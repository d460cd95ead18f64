namespace Packhouse.Play.Figures
{
    /// <summary>A pivot of the figure and the bone that turns on it, as the profile's rig declares them.</summary>
    public sealed class RigJoint
    {
        internal RigJoint(JsonValue json, int index, RigJoint? parent)
        {
            Name = json["name"].AsText();
            Index = index;
            Parent = parent;
            Length = json["length"].AsInteger();
            Radius = json["radius"].AsInteger();
            Direction = json["direction"].AsInteger();
            Mount = json["mount"].AsInteger();
            Bend = json.Find("bend")?.AsInteger() ?? 0;
            StartsWithParent = json.Find("fromStart")?.AsFlag() ?? false;
            IsFar = json.Find("far")?.AsFlag() ?? false;
            IsHead = json.Find("face")?.AsFlag() ?? false;
            Grips = json.Find("grips")?.AsFlag() ?? false;
            if (parent is not null)
            {
                Depth = StartsWithParent ? parent.Depth : parent.Depth + parent.Length;
            }
        }

        /// <summary>The name, such as <c>forearmR</c>.</summary>
        public string Name { get; }

        /// <summary>Its place among a body's bones, and among a pose's angles.</summary>
        public int Index { get; }

        /// <summary>The joint that it hangs from, which comes before it. The root has none.</summary>
        public RigJoint? Parent { get; }

        /// <summary>The bone's length, unless a reach stretches it.</summary>
        public long Length { get; }

        /// <summary>Half the bone's thickness, or the head's radius.</summary>
        public long Radius { get; }

        /// <summary>How far along the body, from the hips, the bone begins. Materials are measured this way.</summary>
        public long Depth { get; }

        /// <summary>Whether it is on the side away from the viewer, and so is drawn first.</summary>
        public bool IsFar { get; }

        /// <summary>Whether it is drawn as a disc at the bone's end, with the face on it.</summary>
        public bool IsHead { get; }

        /// <summary>Whether it holds things, as a hand does.</summary>
        public bool Grips { get; }

        /// <summary>Where the bone points when every angle is zero.</summary>
        internal long Direction { get; }

        /// <summary>How far along the bone things attach.</summary>
        internal long Mount { get; }

        /// <summary>On a limb's first bone, the sign of the angle at which the next bone naturally folds. Elsewhere 0.</summary>
        internal long Bend { get; }

        /// <summary>Whether the bone starts where its parent starts, as a thigh does, and not where its parent ends.</summary>
        internal bool StartsWithParent { get; }
    }
}
