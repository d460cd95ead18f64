using System;
using System.Collections.Generic;

namespace Packhouse.Driver
{
    /// <summary>Keeps the progress that calls report, until Python asks for it.</summary>
    internal sealed class ProgressLog : IProgress<DownloadProgress>
    {
        private List<JsonValue> _reports = new();

        public void Report(DownloadProgress value) => _reports.Add(new JsonMembers { { "done", value.Done }, { "total", value.Total } }.ToJson());

        public JsonValue Take()
        {
            var reports = JsonValue.Of(_reports);
            _reports = new List<JsonValue>();
            return reports;
        }
    }
}
