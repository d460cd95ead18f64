using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Joins each block's anchor to what it is on: an actor, an attachment, a set of anchors or the stage itself.</summary>
    internal sealed class Stage
    {
        // Attachments are placed by recursion. The gate cannot play a chain this long, so no pack that it has passed has one.
        private const int MaxChainLength = 256;

        private readonly Dictionary<string, Attachment> _attachmentsById = new();
        private readonly Dictionary<string, Value[]> _anchorSets = new();
        private readonly int _maxPlaces;

        public Stage(Playback playback, ILookup<string, TimedBehaviour> behaviours, Cast cast)
        {
            Playback = playback;
            Behaviours = behaviours;
            Cast = cast;
            foreach (TimedBehaviour anchor in behaviours["anchor"].Where(anchor => anchor["points"].Count > 0))
            {
                _anchorSets[anchor.Id] = anchor["points"].Items;
            }

            _maxPlaces = _anchorSets.Values.Select(points => points.Length).Append(1).Max();
            Attachments = behaviours["attachment"].Select(behaviour => new Attachment(behaviour, playback.Rig, FinishOf(behaviour.Id))).ToArray();
            foreach (Attachment attachment in Attachments)
            {
                _attachmentsById[attachment.Id] = attachment;
            }

            foreach (Attachment attachment in Attachments)
            {
                attachment.Connect(this);
            }
        }

        public Playback Playback { get; }

        /// <summary>The behaviours that take part, by name, in the order of the document.</summary>
        public ILookup<string, TimedBehaviour> Behaviours { get; }

        public Cast Cast { get; }

        public Attachment[] Attachments { get; }

        /// <summary>The attachment that is a skin's weapon, if there is one.</summary>
        public Attachment? Weapon => Behaviours["wearable"].Select(item => FindAttachment(item.Id)).FirstOrDefault(weapon => weapon is not null);

        /// <summary>Whether what is not put anywhere is on the figure, as in a skin or a taunt, which has no stage.</summary>
        private bool DefaultsToLead => Cast.Lead.Id == Actor.Self && !Playback.HasCamera;

        public IAnchor Anchor(Value slots) => new OffsetAnchor(BaseOf(slots["on"], slots["joint"]), slots);

        /// <summary>Returns an anchor with the same offset, moved to one of the lead's joints.</summary>
        public IAnchor AnchorOnJoint(Value slots, Value joint) => new OffsetAnchor(BaseOf(Value.None, joint), slots);

        /// <summary>Returns an anchor that is quick to ask about the recent past.</summary>
        public IAnchor Remembered(Value slots, long ticksBack) => new RememberedAnchor(Anchor(slots), ticksBack, _maxPlaces, Playback.Wearer);

        /// <summary>Returns the coats that are on the attachment with an id, or on the fighter if the id is null.</summary>
        public Finish FinishOf(string? id)
        {
            // A coat that names no target colours the skin's weapon, if it dresses one.
            string? usualTarget = Behaviours["wearable"].FirstOrDefault(item => !item["weapon"].IsNone)?.Id;
            IEnumerable<TimedBehaviour> coats = Behaviours["coat"].Where(coat => (coat["target"].TextOrNull() ?? usualTarget) == id);
            return new Finish(coats.Select(coat => new Coat(coat, Playback.Rig)).ToArray());
        }

        /// <summary>Returns the last of the attachments that one is on, or null if their chain is too long to follow.</summary>
        public Attachment? LowestSupportOf(Attachment attachment)
        {
            var chain = new HashSet<Attachment> { attachment };
            while (FindAttachment(attachment.AnchorSlots["on"].Text) is Attachment support && chain.Add(support))
            {
                attachment = support;
                if (chain.Count > MaxChainLength)
                {
                    return null;
                }
            }

            return attachment;
        }

        /// <summary>Returns the actor that an anchor is on, or null if it is on the stage.</summary>
        public Actor? HolderOf(Value anchor)
        {
            bool isCarried = !anchor["on"].IsNone || !anchor["joint"].IsNone || DefaultsToLead;
            return isCarried ? Cast.Find(anchor["on"].Text) ?? Cast.Lead : null;
        }

        private Attachment? FindAttachment(string id) => _attachmentsById.GetValueOrDefault(id);

        private IAnchor BaseOf(Value on, Value joint)
        {
            if (on.IsNone)
            {
                return joint.IsNone && !DefaultsToLead ? new StageAnchor() : new JointAnchor(Cast.Lead, (JointOrChest(joint), default));
            }

            if (FindAttachment(on.Text) is Attachment attachment)
            {
                return attachment;
            }

            if (_anchorSets.TryGetValue(on.Text, out Value[]? points))
            {
                return new JointAnchor(Cast.Lead, points.Select(point => (JointOrChest(point["joint"]), point["offset"].Point)).ToArray());
            }

            return Cast.Find(on.Text) is Actor actor ? new JointAnchor(actor, (JointOrChest(joint), default)) : new NoAnchor();
        }

        private RigJoint JointOrChest(Value name) => Playback.Rig.FindJoint(name.Text) ?? Playback.Rig.Chest;
    }
}
