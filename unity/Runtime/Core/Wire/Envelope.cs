namespace Packhouse
{
    /// <summary>The registry's signed statement that a pack is released to a channel.</summary>
    internal sealed class Envelope
    {
        public const string PayloadType = "application/vnd.packhouse.release+json";

        public Envelope(Fields fields)
        {
            Item = fields.Text("item", TextRule.Item);
            Revision = fields.Integer("revision", min: 1);
            Pack = fields.Text("pack", TextRule.Hash);
            Channel = fields.Text("channel", TextRule.Channel);

            // The rest is a record, which must only be well-formed.
            fields.Text("report", TextRule.Hash);
            fields.Integer("api");
            fields.Texts("formats", TextRule.Any);
            fields.Text("author", TextRule.Hash);
            if (Channel == Channels.Live || fields.Has("approval"))
            {
                CheckApproval(fields.Child("approval"));
            }
        }

        public string Item { get; }

        public long Revision { get; }

        public string Pack { get; }

        public string Channel { get; }

        private static void CheckApproval(Fields approval)
        {
            approval.Text("release", TextRule.Any);
            approval.Integer("at");
            if (approval.Texts("approvers", TextRule.Any).Count == 0)
            {
                throw approval.Malformed("approvers", "at least one");
            }
        }
    }
}
