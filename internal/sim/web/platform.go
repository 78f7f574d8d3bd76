package web

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// definePlatform answers as Roblox does for an adult in the United States, who came straight to this place on a desktop.
func definePlatform(c *engine.Catalog) {
	c.Define("PolicyService", engine.Model{Members: engine.Members{"GetPolicyInfoForPlayerAsync": member.Limited(member.AsyncQuery(policyInfo), "nothing is restricted")}})
	c.Define("LocalizationService", engine.Model{Members: engine.Members{
		"GetCountryRegionForPlayerAsync": member.Limited(member.AsyncAnswer("US"), madeUp),
	}})
	c.Define("DataModel", engine.Model{Members: engine.Members{}.With(member.Inert,
		"GraphicsQualityChangeRequest", "ServerLifecycleChanged", "ServerLowMemoryWarning", "ServerRestartScheduled",
	)})
	c.Define("AnalyticsService", engine.Model{Members: engine.Members{}.With(member.Inert,
		"FireCustomEvent", "FireEvent", "FireInGameEconomyEvent", "FireLogEvent", "FirePlayerProgressionEvent", "LogCustomEvent",
		"LogEconomyEvent", "LogFunnelStepEvent", "LogJourneyEvent", "LogOnboardingFunnelStepEvent", "LogProgressionCompleteEvent",
		"LogProgressionEvent", "LogProgressionFailEvent", "LogProgressionStartEvent",
	)})
	c.Define("SocialService", engine.Model{Members: engine.Members{
		"CanSendGameInviteAsync": member.AsyncAnswer(true),
		"CanSendCallInviteAsync": member.AsyncAnswer(false),
	}.With(member.Inert, "PromptGameInvite", "GameInvitePromptClosed", "PromptPhoneBook", "PhoneBookPromptClosed", "CallInviteStateChanged",
		"OnCallInviteInvoked", "ShareSheetClosed", "ShowSelfView", "HideSelfView")})
	c.Define("AvatarEditorService", engine.Model{Members: engine.Members{}.With(member.Inert, "PromptSetFavorite", "PromptSetFavoriteCompleted")})
	c.Define("ExperienceNotificationService", engine.Model{Members: engine.Members{
		"CanPromptOptInAsync": member.AsyncAnswer(false),
	}.With(member.Inert, "PromptOptIn", "OptInPromptClosed")})
	c.Define("VoiceChatService", engine.Model{Members: engine.Members{"IsVoiceEnabledForUserIdAsync": member.AsyncAnswer(false)}})
	c.Define("VRService", engine.Model{Members: engine.Members{
		"VREnabled":            member.Constant(false),
		"GetUserCFrameEnabled": member.Answer(false),
		"GetUserCFrame":        member.Answer(value.IdentityCFrame),
	}.With(member.Inert, "UserCFrameChanged", "UserCFrameEnabled", "NavigationRequested", "TouchpadModeChanged", "RecenterUserHeadCFrame")})
	c.Define("HapticService", engine.Model{Members: engine.Members{"SetMotor": member.Inert}.With(member.Answer(false), "IsMotorSupported", "IsVibrationSupported")})
	c.Define("UserSettings", engine.Model{
		Members: engine.Members{}.With(member.Query(func(c engine.Call) any { return c.Self.Find(false, member.OfClass(c.Text(1))) }), "GetService", "FindService"),
		Created: func(settings *engine.Instance) {
			member.EnsureChild(settings, "UserGameSettings").SetName("GameSettings")
		},
	})
	c.Define("UserGameSettings", engine.Model{Members: engine.Members{
		"MouseSensitivity":         member.StoredOr("MouseSensitivity", 1),
		"GamepadCameraSensitivity": member.StoredOr("GamepadCameraSensitivity", 1),
		"SavedQualityLevel":        member.StoredOr("SavedQualityLevel", member.EnumItem("SavedQualitySetting", "Automatic")),
		"RotationType":             member.StoredOr("RotationType", member.EnumItem("RotationType", "MovementRelative")),
		"ControlMode":              member.StoredOr("ControlMode", member.EnumItem("ControlMode", "Classic")),
		"GetCameraYInvertValue":    member.Answer(1),
		"InFullScreen":             member.Answer(false),
	}.With(member.Inert, "FullscreenChanged", "SetCameraYInvertVisible", "SetGamepadCameraSensitivityVisible")})
}

func policyInfo(c engine.Call) any {
	member.ClassArg(c, 1, "Player")
	return member.Dictionary(c.World, "AreAdsAllowed", true, "ArePaidRandomItemsRestricted", false, "IsContentSharingAllowed", true,
		"IsEligibleToPurchaseCommerceProduct", true, "IsEligibleToPurchaseSubscription", true, "IsPaidItemTradingAllowed", true,
		"IsPhotoToAvatarAllowed", true, "IsSubjectToChinaPolicies", false, "AllowedExternalLinkReferences", member.Dictionary(c.World),
		"IsEndlessContentLoadAllowed", true, "IsEndlessContentAutoplayAllowed", true)
}
